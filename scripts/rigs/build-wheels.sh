#!/usr/bin/env bash
# Usage: build-wheels.sh WHEEL FOLDER
# Fills FOLDER with the libraries that WHEEL needs on Trixie, since the VM has no network.
set -euo pipefail
# shellcheck source=scripts/rigs/common.sh
source "$(dirname "$0")/common.sh"

mkdir -p "$2"
# pip judges environment markers by the Python that runs it, so uv resolves and pip only fetches.
# uv in turn ignores upper bounds on Python's version, which backports-strenum 1.3 has.
printf '%s\n' "$1" 'gpiod>=2.1' 'backports-strenum<1.3' |
    uv pip compile - --python-version 3.13 --python-platform x86_64-manylinux_2_36 --no-header --no-annotate \
        --no-emit-package sudoku-edge --no-emit-package numpy --output-file "$2/wanted.txt" >/dev/null
platforms=(--platform=manylinux2014_x86_64 --platform=manylinux_2_{17..36}_x86_64)
python3 -m pip download --quiet --no-deps --only-binary :all: --python-version 3.13 "${platforms[@]}" \
    --requirement "$2/wanted.txt" --dest "$2"
