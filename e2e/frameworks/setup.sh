#!/usr/bin/env bash
# Installs Python 3.13, Node 24 and the pinned frameworks.
# With --lock, first rewrites requirements/*.txt from requirements/*.in.
set -euo pipefail
cd "$(dirname "$0")"

home="${WIRESCORE_TOOLS:-$HOME/.cache/wirescore-tools}/frameworks"
runtime="$home/runtime/bin"
mkdir -p "$home"

# .ci/lint-python runs this script while e2e/setup.sh may still be in it.
if command -v flock >/dev/null; then
  exec 9>"$home/lock"
  flock 9
fi

if [[ ! -x $runtime/python || ! -x $runtime/node ]]; then
  command -v micromamba >/dev/null || {
    echo "Install micromamba, or put links named python (3.13 or newer), node (24 or newer) and npm in $runtime." >&2
    exit 1
  }
  micromamba create --quiet --yes --prefix "$home/runtime" --override-channels --channel conda-forge python=3.13.16 nodejs=24.16.0
fi

uv="$home/uv/bin/uv"
if [[ ! -x $uv ]]; then
  "$runtime/python" -m venv "$home/uv"
  "$home/uv/bin/pip" install --quiet uv==0.14.0
fi
export UV_SYSTEM_CERTS=1 UV_PYTHON_DOWNLOADS=never

for source in requirements/*.in; do
  name=$(basename "$source" .in)
  if [[ ${1:-} == --lock ]]; then
    "$uv" pip compile --quiet --python "$runtime/python" --universal --python-version 3.13 --no-header --no-annotate \
      "$source" --output-file "requirements/$name.txt"
  fi
  [[ -d $home/$name ]] || "$uv" venv --quiet --python "$runtime/python" "$home/$name"
  "$uv" pip sync --quiet --python "$home/$name/bin/python" "requirements/$name.txt"
done

mkdir -p "$home/node"
if ! cmp --silent agents/node/package-lock.json "$home/node/installed.json"; then
  cp agents/node/package.json agents/node/package-lock.json "$home/node/"
  PATH="$runtime:$PATH" npm ci --prefix "$home/node" --loglevel error --ignore-scripts --no-audit --no-fund
  cp agents/node/package-lock.json "$home/node/installed.json"
fi
