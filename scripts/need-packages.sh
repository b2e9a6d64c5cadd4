#!/bin/bash
# Installs those of the named Debian packages that this computer lacks.
set -euo pipefail

if ! command -v apt-get >/dev/null; then
    echo "No apt here. If something is missing, install your system's equivalent of: $*" >&2
    exit 0
fi
missing=()
for package; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

echo "Installing ${missing[*]}"
root=(env DEBIAN_FRONTEND=noninteractive)
[[ $EUID == 0 ]] || root=(sudo "${root[@]}")
"${root[@]}" apt-get update -qq || true # an unrelated source may be down
"${root[@]}" apt-get -o DPkg::Lock::Timeout=300 install -y -qq --no-install-recommends "${missing[@]}"
