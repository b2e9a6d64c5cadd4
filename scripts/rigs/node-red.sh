#!/usr/bin/env bash
# A real Node-RED, with the dashboard nodes, for the system tests.
set -euo pipefail

usage() {
    cat <<'TEXT'
usage: node-red.sh install            fetch it with npm; does nothing the second time
       node-red.sh run FOLDER PORT    start it on FOLDER/flows.json, in a namespace with loopback only
It is kept in $RIG_CACHE/node-red (default: build/rigs).
TEXT
}

here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=scripts/rigs/loopback-only.sh
source "$here/loopback-only.sh"

home=${RIG_CACHE:-$here/../../build/rigs}/node-red

install() {
    [[ -e $home/installed ]] && return
    command -v npm >/dev/null || apt-get -o DPkg::Lock::Timeout=300 install --yes npm
    mkdir -p "$home"
    npm install --prefix "$home" --no-audit --no-fund --loglevel error node-red@4 @flowfuse/node-red-dashboard@1
    touch "$home/installed"
}

case ${1:-} in
install) install ;;
run)
    require_loopback_only
    exec "$home/node_modules/.bin/node-red" --userDir "${2:?name a folder}" --port "${3:?name a port}" \
        --define uiHost=127.0.0.1 flows.json
    ;;
-h | --help) usage ;;
*) usage >&2 && exit 2 ;;
esac
