#!/bin/bash
# Usage: setup.sh BOOT-PARTITION
# Installs sudoku-edge with the answers given to flash.sh, then removes itself. systemd repeats it until it succeeds.
# After each failure, the cause is left on the boot partition, where any computer can read it.
set -euo pipefail
SETUP=$(cd "$(dirname "$0")/../.." && pwd)
REPORT=${1:?name the boot partition}/sudoku-edge-setup.txt
LOG=$SETUP/last-try.log
FIRST_PAUSE_S=30 # This is the unit's RestartSec.
LONGEST_PAUSE_S=3600
INSTALL_OPTIONS=()

# systemd counts them afresh at each boot, so switching the Pi off and on tries again at once.
count_failures() { systemctl show --value --property NRestarts sudoku-edge-setup 2>/dev/null | grep -x '[0-9]\+' || echo 0; }

# pause_after FAILURES: it doubles each time. Bookworm's systemd cannot do this by itself.
pause_after() {
    local seconds=$FIRST_PAUSE_S failure
    for ((failure = 1; failure < $1 && seconds < LONGEST_PAUSE_S; failure++)); do seconds=$((seconds * 2)); done
    echo $((seconds < LONGEST_PAUSE_S ? seconds : LONGEST_PAUSE_S))
}

# section TITLE COMMAND...
section() {
    printf '\n--- %s\n' "$1"
    "${@:2}" 2>&1 || true
}

# describe_failure FAILURES. The installer prints passwords to a terminal only, so its output has none.
describe_failure() {
    echo "sudoku-edge is not installed yet. Try $1 failed, and the next comes in $(pause_after "$1") seconds."
    echo "Switching the Pi off and on tries again at once. This file goes when the installation succeeds."
    echo "To mend the Wi-Fi's name or password, edit sudoku-edge-wifi.txt beside this file."
    section "The cause" tail -n 1 "$LOG"
    section "The clock, which downloads need to be right" date --utc
    section "The network" nmcli --fields DEVICE,TYPE,STATE device
    section "The radio" nmcli radio wifi
    section "What the network last complained of" journalctl --boot --no-pager --lines 10 --priority warning -u NetworkManager
    section "Room on the card" df -h /
    section "The installer's last words" tail -n 40 "$LOG"
}

main() {
    local failures
    failures=$(count_failures)
    sleep $(($(pause_after "$failures") - FIRST_PAUSE_S))
    # shellcheck source=/dev/null
    source "$SETUP/settings"
    export BROKER_PASSWORD DASHBOARD_PASSWORD
    if ! bash "$SETUP/deploy/install.sh" --wheel "$SETUP"/*.whl "${INSTALL_OPTIONS[@]}" 2>&1 | tee "$LOG"; then
        describe_failure $((failures + 1)) | sed 's/$/\r/' >"$REPORT"
        sync "$REPORT"
        exit 1
    fi
    rm -f "$REPORT"
    systemctl --quiet disable sudoku-edge-setup
    rm -rf /etc/systemd/system/sudoku-edge-setup.service "$SETUP"
}

main "$@"
