#!/usr/bin/env bash
# A real Home Assistant for the system tests.
set -euo pipefail

usage() {
    cat <<'TEXT'
usage: home-assistant.sh install      fetch it (about 1.4 GB); does nothing the second time
       home-assistant.sh run CONFIG   start it on a configuration folder, in a namespace with loopback only
It is kept in $RIG_CACHE/home-assistant (default: build/rigs).
TEXT
}

here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=scripts/rigs/loopback-only.sh
source "$here/loopback-only.sh"

version=2026.12.2
python=3.14
home=${RIG_CACHE:-$here/../../build/rigs}/home-assistant
# What the tests use, and what Home Assistant imports at start whether or not it is configured.
integrations=(mqtt frontend camera image conversation tts assist_pipeline stream infrared recorder hassio
    radio_frequency voice_support)

make_environment() {
    python3 -m venv "$home/tools"
    "$home/tools/bin/pip" install --quiet uv
    local interpreter=$python # uv finds or fetches one
    if command -v micromamba >/dev/null; then
        micromamba create --quiet --yes --prefix "$home/python" --channel conda-forge "python=$python"
        interpreter=$home/python/bin/python
    fi
    "$home/tools/bin/uv" venv --quiet --python "$interpreter" "$home/venv"
}

add() { "$home/tools/bin/uv" pip install --quiet --python "$home/venv" "$@"; }

install() {
    [[ -e $home/installed-$version ]] && return
    rm -rf "$home"
    mkdir -p "$home"
    make_environment
    add "homeassistant==$version"
    local package=$home/venv/lib/python$python/site-packages/homeassistant
    python3 "$here/home_assistant_needs.py" "$package/components" "${integrations[@]}" >"$home/requirements.txt"
    add --requirement "$home/requirements.txt" --constraint "$package/package_constraints.txt"
    touch "$home/installed-$version"
}

case ${1:-} in
install) install ;;
run)
    require_loopback_only
    exec "$home/venv/bin/hass" --skip-pip --config "${2:?name a configuration folder}"
    ;;
-h | --help) usage ;;
*) usage >&2 && exit 2 ;;
esac
