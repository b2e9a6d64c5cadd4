# shellcheck shell=bash
# Shared by the rig builders. Everything they make is cached under $RIGS.

CHECKOUT=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
RIGS=$(readlink -m "${RIG_CACHE:-$CHECKOUT/build/rigs}")
mkdir -p "$RIGS"
[[ $EUID == 0 ]] || { echo "The rigs build Debian roots, which needs root." >&2; exit 1; }

need() { "$CHECKOUT/scripts/need-packages.sh" "$@"; }

# The Debian mirror in this computer's apt configuration, unless DEBIAN_MIRROR names another.
mirror() {
    apt-get indextargets | grep . >/dev/null || apt-get update -qq >&2
    # shellcheck disable=SC2016 # apt expands the field
    local found=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
    echo "${found:?no Debian source found: run apt-get update, or set DEBIAN_MIRROR}"
}

# bootstrap OPTION... SUITE FOLDER SOURCE...
bootstrap() {
    need mmdebstrap debian-archive-keyring
    mmdebstrap --mode=root --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/doc/*' \
        --dpkgopt='path-exclude=/usr/share/man/*' --dpkgopt='path-exclude=/usr/share/locale/*' "$@"
}

# cached NAME COMMAND...: runs COMMAND with the path to make. Only a finished result gets the name.
cached() {
    local target=$RIGS/$1
    shift
    [[ ! -e $target ]] || return 0
    rm -rf --one-file-system "$target.part"
    "$@" "$target.part"
    mv "$target.part" "$target"
}

# Runs uv, which can resolve wheels for another Python and processor.
uv() {
    if [[ ! -x $RIGS/uv/bin/uv ]]; then
        python3 -m venv "$RIGS/uv"
        "$RIGS/uv/bin/pip" install --quiet uv
    fi
    "$RIGS/uv/bin/uv" --quiet "$@"
}
