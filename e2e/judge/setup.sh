#!/usr/bin/env bash
# Installs llama.cpp, and two small models in its format. The downloads come to about 900 MB.
set -euo pipefail
cd "$(dirname "$0")"

home="${WIRESCORE_TOOLS:-$HOME/.cache/wirescore-tools}/judge"
mkdir -p "$home"

if [[ ! -x $home/llama/bin/llama-server ]]; then
  command -v micromamba >/dev/null || {
    echo "Install micromamba, or put a link to llama.cpp's llama-server in $home/llama/bin." >&2
    exit 1
  }
  micromamba create --quiet --yes --prefix "$home/llama" --override-channels --channel conda-forge 'llama.cpp=9222=cpu*'
fi

if [[ ! -f $home/embedder.gguf || ! -f $home/chat.gguf ]]; then
  python3 -m venv --clear "$home/python"
  "$home/python/bin/pip" install --quiet --no-deps --requirement requirements.txt
  HF_HUB_DISABLE_TELEMETRY=1 "$home/python/bin/python" convert.py "$home"
fi
