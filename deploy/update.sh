#!/usr/bin/env bash
# Sends a release to Pis over SSH. On each, install.sh tries it beside the running one.
set -euo pipefail
# shellcheck source=deploy/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

HOSTS=() INSTALL_OPTIONS=()
SSH=(ssh -o ConnectTimeout=60 -o ServerAliveInterval=30 -o ServerAliveCountMax=10)

show_help() {
    cat <<EOF
Usage: deploy/update.sh [OPTION]... [USER@]HOST...

Updates sudoku-edge over SSH, one Pi after another. The new release is installed beside the running one
and tried; only if it is healthy is it switched to. Otherwise, or if the update is cut short, the old one
runs on. A Pi that fails does not stop the others. Exits 0 when all were updated.

  --ssh-config FILE   an SSH configuration, for ports, keys and jump hosts (default: your own)
  --fresh             download the libraries again, instead of reusing the installed ones
$COMMON_HELP
EOF
}

read_options() {
    while (($#)); do
        TAKEN=1
        case $1 in
        --ssh-config) need_value "$@" && SSH+=(-F "$2") TAKEN=2 ;;
        --fresh) INSTALL_OPTIONS+=("$1") ;;
        -*) take_common_option "$@" ;;
        *) HOSTS+=("$1") ;;
        esac
        shift $TAKEN
    done
    ((${#HOSTS[@]})) || usage_error "name at least one host"
}

pack() {
    copy_deploy "$WORK/release"
    cp "$WHEEL" "$WORK/release"
    tar -czf "$WORK/release.tar.gz" -C "$WORK/release" .
}

# shellcheck disable=SC2016 # expanded on the Pi
RECEIVE='test -e /opt/sudoku-edge/current || { echo "sudoku-edge is not installed: use install.sh" >&2; exit 1; }
folder=$(mktemp -d /var/tmp/sudoku-edge.XXXXXX) && tar -xzmf - -C "$folder" && echo "$folder"'

update() {
    local folder terminal=-T
    [[ ! -t 0 ]] || terminal=-t # so that sudo can ask for a password
    folder=$("${SSH[@]}" -- "$1" "$RECEIVE" <"$WORK/release.tar.gz" | tail -n 1) || return
    [[ $folder =~ ^/var/tmp/sudoku-edge\.[[:alnum:]]+$ ]] || return
    "${SSH[@]}" $terminal -- "$1" "trap 'rm -rf $folder' EXIT
        \$([ \$(id -u) = 0 ] || echo sudo) bash $folder/deploy/install.sh --wheel $folder/*.whl ${INSTALL_OPTIONS[*]:-}"
}

main() {
    local host failed=()
    read_options "$@"
    need_tool ssh openssh-client
    $DRY_RUN || make_work_folder
    [[ -n $WHEEL ]] || step "build the wheel" build_wheel
    step "pack the release" pack
    for host in "${HOSTS[@]}"; do
        step "update $host" update "$host" || failed+=("$host")
    done
    ((${#failed[@]} == 0)) || die "not updated: ${failed[*]}"
    $DRY_RUN || say "Updated: ${HOSTS[*]}"
}

main "$@"
