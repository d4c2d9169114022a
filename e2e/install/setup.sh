#!/usr/bin/env bash
# Installs GoReleaser from conda-forge.
set -euo pipefail

version=2.11.2
prefix="${WIRESCORE_TOOLS:-$HOME/.cache/wirescore-tools}/goreleaser"
[[ -e $prefix/$version ]] && exit 0
micromamba create -y -q -p "$prefix" -c conda-forge "goreleaser=$version" --no-deps
touch "$prefix/$version"
