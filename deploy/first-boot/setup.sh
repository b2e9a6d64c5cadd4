#!/bin/bash
# Installs sudoku-edge with the answers given to flash.sh, then removes itself. systemd repeats it until it succeeds.
set -euo pipefail
SETUP=/var/lib/sudoku-edge-setup
INSTALL_OPTIONS=()

# shellcheck source=/dev/null
source "$SETUP/settings"
export BROKER_PASSWORD DASHBOARD_PASSWORD
bash "$SETUP/deploy/install.sh" --wheel "$SETUP"/*.whl "${INSTALL_OPTIONS[@]}"

systemctl --quiet disable sudoku-edge-setup
rm -rf /etc/systemd/system/sudoku-edge-setup.service "$SETUP"
