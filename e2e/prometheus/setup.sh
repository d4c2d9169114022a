#!/usr/bin/env bash
# Unpacks Debian's Prometheus and Alertmanager.
# The packages are not installed, so none of their services starts.
set -euo pipefail

home="${WIRESCORE_TOOLS:-$HOME/.cache/wirescore-tools}/prometheus"
mkdir -p "$home"
cd "$home"

if [[ ! -x usr/bin/prometheus || ! -x usr/bin/promtool || ! -x usr/bin/prometheus-alertmanager ]]; then
  # Debian 12 keeps only the latest revision of these releases.
  packages=('prometheus=2.42.*' 'prometheus-alertmanager=0.25.*')
  apt-get download -qq "${packages[@]}" || { apt-get update -qq && apt-get download -qq "${packages[@]}"; }
  for package in *.deb; do
    dpkg-deb --extract "$package" .
    rm "$package"
  done
fi

# Debian's Alertmanager reads its templates from this one place.
templates=/usr/share/prometheus/alertmanager
[[ -f $templates/default.tmpl ]] || install -D --mode 644 --target-directory "$templates" ".$templates"/*.tmpl
