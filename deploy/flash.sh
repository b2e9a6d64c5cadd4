#!/usr/bin/env bash
# Turns an official Raspberry Pi OS image into a card, or an image file, that installs sudoku-edge at first boot.
set -euo pipefail
# shellcheck source=deploy/lib/common.sh
source "$(dirname "$0")/lib/common.sh"
# shellcheck source=deploy/lib/image.sh
source "$DEPLOY/lib/image.sh"
# shellcheck source=deploy/lib/card.sh
source "$DEPLOY/lib/card.sh"

PATH=$PATH:/usr/sbin:/sbin # debugfs, for users other than root
IMAGE='' TARGET='' SHA256='' YES=false
PI_HOSTNAME=sudoku PI_USER=pi SSH_KEY='' WIFI='' COUNTRY=''

show_help() {
    cat <<EOF
Usage: deploy/flash.sh [OPTION]... IMAGE TARGET

Writes IMAGE, a 64-bit Raspberry Pi OS Lite (Bookworm or Trixie; .img or .img.xz), to TARGET, a card such as
/dev/sdX or an image file. At its first boot the Pi installs sudoku-edge, retrying until it has a network.
Needs Linux, mtools, e2fsprogs, openssl and xz; uses sudo to write a card.

  --sha256 HEX        the image's checksum (default: read IMAGE.sha256)
  --hostname NAME     the Pi's name (default: $PI_HOSTNAME)
  --user NAME         the login (default: $PI_USER)
  --ssh-key FILE      public keys that may log in. Without it, a password is asked for, or read from PI_PASSWORD
  --wifi SSID         the network; its password is asked for, or read from WIFI_PASSWORD (empty: an open one)
  --country CC        the two-letter country, such as GB or US, without which Wi-Fi stays off
$DEVICE_HELP
  --yes               erase TARGET without asking
$COMMON_HELP

The dashboard's password is generated, unless DASHBOARD_PASSWORD is set.
EOF
}

read_options() {
    local paths=()
    while (($#)); do
        TAKEN=2
        case $1 in
        --sha256) need_value "$@" && SHA256=$2 ;;
        --hostname) need_value "$@" && PI_HOSTNAME=$2 ;;
        --user) need_value "$@" && PI_USER=$2 ;;
        --ssh-key) need_value "$@" && SSH_KEY=$2 ;;
        --wifi) need_value "$@" && WIFI=$2 ;;
        --country) need_value "$@" && COUNTRY=${2^^} ;;
        --yes) YES=true TAKEN=1 ;;
        -*) take_device_option "$@" ;;
        *) paths+=("$1") TAKEN=1 ;;
        esac
        shift $TAKEN
    done
    ((${#paths[@]} == 2)) || usage_error "name an image and a target"
    [[ -f ${paths[0]} ]] || usage_error "${paths[0]} is not a file"
    IMAGE=$(readlink -f -- "${paths[0]}")
    TARGET=$(readlink -f -- "${paths[1]}") || usage_error "the folder of ${paths[1]} does not exist"
}

ask_passwords() {
    [[ -z $WIFI || -n $COUNTRY ]] || usage_error "--wifi needs --country: without one the radio stays off"
    [[ -n $SSH_KEY ]] || ask_secret PI_PASSWORD "Password for $PI_USER"
    [[ -z $WIFI ]] || ask_secret WIFI_PASSWORD "Password for the Wi-Fi"
    ask_broker_password
    export DASHBOARD_PASSWORD=${DASHBOARD_PASSWORD:-$(new_password)}
}

# payload [--write FORM FOLDER]: checks the answers, and writes them in the form that the image understands.
payload() {
    python3 -B "$DEPLOY/lib/payload.py" "$@" --lists="$WORK/lists" \
        --hostname="$PI_HOSTNAME" --user="$PI_USER" --ssh-key="$SSH_KEY" --wifi="$WIFI" --country="$COUNTRY" \
        -- "${DEVICE_OPTIONS[@]}"
}

add_payload() {
    local boot=$WORK/boot
    copy_deploy "$boot/sudoku-edge"
    cp "$WHEEL" "$boot/sudoku-edge"
    read_boot_file cmdline.txt >"$boot/cmdline.txt"
    payload --write "$FORM" "$boot"
    copy_to_boot "$boot"/*
}

say_what_next() {
    say
    say "Ready. Put the card in the Pi and switch it on; it installs itself once it has a network."
    say "  Dashboard  http://$PI_HOSTNAME.local:8080/"
    if [[ -t 1 ]]; then say "  Password   $DASHBOARD_PASSWORD"; fi
    say "  Progress   ssh $PI_USER@$PI_HOSTNAME.local journalctl -fu sudoku-edge-setup"
    say "If it never appears, put the card back in this computer and read sudoku-edge-setup.txt on it."
    say "A wrong Wi-Fi password is mended there, in sudoku-edge-wifi.txt."
    say "Until that first boot, $TARGET holds your passwords."
}

main() {
    read_options "$@"
    need_tool mcopy mtools && need_tool debugfs e2fsprogs && need_tool openssl openssl && need_tool python3 python3
    check_target
    ask_passwords
    make_work_folder
    payload
    verify_checksum
    unpack_image
    identify_image
    copy_image_lists
    payload # This time the answers are checked against the image's own lists.
    check_room
    [[ -n $WHEEL ]] || step "build the wheel" build_wheel
    step "add the first-boot files, for $FORM" add_payload
    $DRY_RUN || confirm
    step "write $TARGET" write_target
    step "read $TARGET back and compare" verify_target
    $DRY_RUN || say_what_next
}

main "$@"
