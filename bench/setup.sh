#!/usr/bin/env bash
# Installs the peers that `go run ./bench` compares wirescore with. It needs micromamba.
# With --lock, first rewrites requirements/*.txt from requirements/*.in.
set -euo pipefail
cd "$(dirname "$0")"

home="${WIRESCORE_TOOLS:-$HOME/.cache/wirescore-tools}/bench"
python="$home/runtime/bin/python"
uv="$home/runtime/bin/uv"

if [[ ! -x $python ]]; then
  micromamba create --quiet --yes --prefix "$home/runtime" --override-channels --channel conda-forge \
    python=3.13.16 pip nginx=1.30.0
fi
[[ -x $uv ]] || "$python" -m pip install --quiet --root-user-action ignore uv==0.14.0
export UV_SYSTEM_CERTS=1 UV_PYTHON_DOWNLOADS=never

for source in requirements/*.in; do
  name=$(basename "$source" .in)
  if [[ ${1:-} == --lock ]]; then
    "$uv" pip compile --quiet --python "$python" --no-header --no-annotate "$source" --output-file "requirements/$name.txt"
  fi
  [[ -d $home/$name ]] || "$uv" venv --quiet --python "$python" "$home/$name"
  "$uv" pip sync --quiet --python "$home/$name/bin/python" "requirements/$name.txt" ||
    echo "$name did not install, so the benchmark will skip it" >&2
done

# Tail sampling is no part of the product, so the Collector that has both processors is built here.
cd ..
mkdir -p _build
go tool -modfile tools/go.mod builder --config bench/collector.yaml
mv _build/bench/otelcol "$home/otelcol"
