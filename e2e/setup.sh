#!/usr/bin/env bash
# Installs what the end-to-end tests need. Usage: e2e/setup.sh [TOPIC...]
set -euo pipefail
cd "$(dirname "$0")"

(($#)) || set -- */
for topic; do
  if [[ -f $topic/setup.sh ]]; then
    echo "== ${topic%/}"
    bash "$topic/setup.sh"
  fi
done
