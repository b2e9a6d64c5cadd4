#!/bin/bash
# Usage: move-in.sh [--now]
# Moves flash.sh's files off the boot partition, which anyone can read, and schedules the installation.
set -Eeuo pipefail
BOOT=/boot/firmware
PAYLOAD=$BOOT/sudoku-edge
SETUP=/var/lib/sudoku-edge-setup
PI_USER='' COUNTRY=''

schedule_setup() {
    install -d -m 700 "$SETUP"
    cp -R "$PAYLOAD"/{deploy,settings,*.whl} "$SETUP"
    install -m 644 "$SETUP/deploy/first-boot/sudoku-edge-setup.service" /etc/systemd/system
    systemctl --quiet enable sudoku-edge-setup ssh
    sync
}

# The image's own user has no shell, and a wizard would ask for a name again.
open_login() {
    usermod --shell /bin/bash "$PI_USER" || true
    if command -v cancel-rename >/dev/null; then cancel-rename "$PI_USER" || true; fi
    # flash.sh masked the wizard for this boot, and systemctl does not disable a masked unit.
    rm -f /etc/systemd/system/multi-user.target.wants/userconfig.service
    sed -i 's/ systemd\.mask=userconfig\.service//' "$BOOT/cmdline.txt"
}

prepare_wifi() {
    bash "$SETUP/deploy/lib/wifi.sh" install
    [[ -z $COUNTRY ]] || bash "$SETUP/deploy/lib/wifi.sh" radio "$COUNTRY"
}

# Deleting alone would leave the bytes for any undelete tool.
wipe_secrets() {
    local file
    if [[ -d /etc/cloud ]]; then touch /etc/cloud/cloud-init.disabled; fi # its work is done, and its files are going
    for file in "$PAYLOAD"/{settings,login,wifi.nmconnection} "$BOOT"/{user-data,network-config}; do
        if [[ -e $file ]]; then shred --iterations=1 --remove=unlink "$file"; fi
    done
    rm -rf "$PAYLOAD"
    sync
}

# The installation, which would report its own failure, may never start.
report_failure() {
    printf '%s\r\n' "sudoku-edge could not prepare its installation. Write the card again." "This failed: $1" \
        >"$BOOT/sudoku-edge-setup.txt"
    sync
}

main() {
    trap 'report_failure "$BASH_COMMAND"' ERR
    # shellcheck source=/dev/null
    source "$PAYLOAD/settings"
    schedule_setup
    open_login
    prepare_wifi
    wipe_secrets
    if [[ ${1:-} == --now ]]; then systemctl start --no-block ssh sudoku-edge-setup; fi
}

main "$@"
