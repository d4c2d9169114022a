# Copy this to .github/workflows/agent.yml. It evaluates the agent on every pull
# request, and gates it against the latest evaluation of main that passed.
name: agent

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  evaluate:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
          cache: false
      - name: Install
        run: |
          pip install -r requirements.txt
          go install github.com/wirescore/wirescore/cmd/wirescore@latest

      # A changed suite starts a new baseline, since changed tasks cannot be compared.
      - name: Restore the baseline
        uses: actions/cache/restore@v4
        with:
          path: baseline.jsonl
          key: baseline-${{ hashFiles('suite/**') }}-${{ github.sha }}
          restore-keys: baseline-${{ hashFiles('suite/**') }}-

      - name: Evaluate
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: wirescore eval suite/ --trials 3 --out runs.jsonl -- python agent.py

      # Exit codes: 2 a floor was missed, 3 inconclusive, 4 a regression.
      - name: Gate
        shell: bash
        run: |
          baseline=()
          if [ -f baseline.jsonl ]; then
            # Another version of wirescore may have scored it.
            wirescore rescore --file baseline.jsonl --tasks suite/
            baseline=(--baseline baseline.jsonl)
          fi
          wirescore gate runs.jsonl "${baseline[@]}" --format markdown | tee -a "$GITHUB_STEP_SUMMARY"

      - name: Report
        if: ${{ !cancelled() && hashFiles('runs.jsonl') != '' }}
        run: |
          wirescore report runs.jsonl --format markdown --cases 10 >> "$GITHUB_STEP_SUMMARY"
          wirescore report runs.jsonl --out report.html
          wirescore report runs.jsonl --out junit.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: agent-report
          path: |
            report.html
            junit.xml

      - name: Make this the baseline
        if: github.event_name == 'push'
        run: cp runs.jsonl baseline.jsonl
      - uses: actions/cache/save@v4
        if: github.event_name == 'push'
        with:
          path: baseline.jsonl
          key: baseline-${{ hashFiles('suite/**') }}-${{ github.sha }}
