#!/bin/bash
# Usage: wifi.sh install | remove | radio COUNTRY
# Sets up the service that reads sudoku-edge-wifi.txt. It stands apart from any release, since a Pi with a wrong
# Wi-Fi password cannot install one.
set -euo pipefail
HERE=$(cd "$(dirname "$0")" && pwd)
HOME_FOLDER=/usr/local/lib/sudoku-edge-wifi
UNIT=/usr/local/lib/systemd/system/sudoku-edge-wifi.service

# Raspberry Pi OS keeps the radio off until it has a country, in up to three places. Which of them raspi-config
# clears depends on its version, and on whether NetworkManager is running, which early in a boot it is not.
switch_radio_on() {
    local saved
    if command -v raspi-config >/dev/null; then raspi-config nonint do_wifi_country "$1" || true; fi
    if command -v rfkill >/dev/null; then rfkill unblock wifi || true; fi
    for saved in /var/lib/systemd/rfkill/*:wlan; do
        if [[ -e $saved ]]; then echo 0 >"$saved"; fi
    done
    if systemctl --quiet is-active NetworkManager 2>/dev/null && nmcli radio wifi on; then return; fi
    saved=/var/lib/NetworkManager/NetworkManager.state
    if [[ -e $saved ]]; then sed -i 's/^WirelessEnabled=false/WirelessEnabled=true/' "$saved"; fi
}

case $1 in
install)
    install -D -m 644 -t $HOME_FOLDER "$HERE"/wifi.{py,sh}
    install -D -m 644 "$HERE/../${UNIT##*/}" $UNIT
    systemctl --quiet enable "${UNIT##*/}"
    ;;
remove)
    systemctl --quiet disable "${UNIT##*/}" 2>/dev/null || true
    rm -rf $HOME_FOLDER $UNIT /boot/firmware/sudoku-edge-wifi.txt
    ;;
radio) switch_radio_on "$2" ;;
esac
