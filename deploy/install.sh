#!/usr/bin/env bash
# Installs, updates or removes sudoku-edge on the Raspberry Pi that runs it.
set -euo pipefail
# shellcheck source=deploy/lib/common.sh
source "$(dirname "$0")/lib/common.sh"
# shellcheck source=deploy/lib/release.sh
source "$DEPLOY/lib/release.sh"
# shellcheck source=deploy/lib/libraries.sh
source "$DEPLOY/lib/libraries.sh"

BROKER_CONFIG=/etc/mosquitto/conf.d/sudoku-edge.conf
BROKER_USERS=/etc/mosquitto/sudoku-edge.passwd
FRESH=false UNINSTALL=false PURGE=false UPDATING=false OWN_BROKER=false

show_help() {
    cat <<EOF
Usage: sudo deploy/install.sh [OPTION]...

Installs sudoku-edge on this Raspberry Pi (64-bit Raspberry Pi OS, Bookworm or Trixie) and starts it.
It is safe to repeat: $CONFIG changes only where an option says so,
and a new release replaces the running one only after it has proved healthy.

$DEVICE_HELP
  --fresh             download the libraries again, instead of reusing the installed ones
  --uninstall         remove the program; keep the configuration, the history and the broker
  --purge             remove those too
$COMMON_HELP

The dashboard's password is generated, unless DASHBOARD_PASSWORD is set.
EOF
}

read_options() {
    while (($#)); do
        TAKEN=1
        case $1 in
        --fresh) FRESH=true ;;
        --uninstall) UNINSTALL=true ;;
        --purge) UNINSTALL=true PURGE=true ;;
        *) take_device_option "$@" ;;
        esac
        shift $TAKEN
    done
}

check_system() {
    command -v dpkg >/dev/null || die "this is not Raspberry Pi OS or Debian"
    [[ $(dpkg --print-architecture) == *64 ]] ||
        die "this system is 32-bit, which the libraries do not support: flash the 64-bit Raspberry Pi OS Lite"
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        die "Python 3.11 or later is needed: flash Raspberry Pi OS Bookworm or Trixie"
}

take_lock() {
    [[ $EUID == 0 ]] || die "run this as root: sudo $0"
    exec {lock}>>"$LOCK"
    flock --timeout 5 "$lock" || die "another installation is in progress (process $(<"$LOCK"))"
    echo $$ >"$LOCK"
}

install_packages() {
    local missing=() package
    for package in "$@"; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>&1) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    export DEBIAN_FRONTEND=noninteractive
    dpkg --configure --pending || true # after a power cut in an earlier try
    if ! apt-get -qq update || ! apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends "${missing[@]}"; then
        die "apt could not install ${missing[*]}: is the network up?"
    fi
}

add_user() {
    printf '%s\n' 'u sudoku-edge - "Sudoku camera" /var/lib/sudoku-edge' 'g video -' 'g gpio -' \
        'm sudoku-edge video' 'm sudoku-edge gpio' | systemd-sysusers -
}

# Writes the configuration under another name; it takes its place together with the release.
prepare_config() {
    local base=$CONFIG options=("${DEVICE_OPTIONS[@]}")
    if [[ ! -e $CONFIG ]]; then
        base=$DEPLOY/config.toml
        options+=(--open-dashboard)
        export DASHBOARD_PASSWORD=${DASHBOARD_PASSWORD:-$(new_password)}
    fi
    if $OWN_BROKER; then
        options+=(--broker mqtt://127.0.0.1:1883 --broker-user sudoku)
        BROKER_PASSWORD=$(new_password) && export BROKER_PASSWORD
    fi
    install -d -m 755 "${CONFIG%/*}"
    install -m 640 -g sudoku-edge "$base" "$NEW_CONFIG"
    python3 "$DEPLOY/lib/configure.py" "$NEW_CONFIG" "${options[@]}"
}

refuse_foreign_broker() {
    local found
    found=$(grep -rslE '^\s*(listener|port|password_file|allow_anonymous)\s' /etc/mosquitto \
        --include='*.conf' --exclude="${BROKER_CONFIG##*/}") || return 0
    die "Mosquitto is already set up here (${found%%$'\n'*}): use it with --broker mqtt://127.0.0.1 --broker-user NAME"
}

set_up_broker() {
    install -m 600 /dev/null "$WORK/users"
    printf 'sudoku:%s\n' "$BROKER_PASSWORD" >"$WORK/users"
    mosquitto_passwd -U "$WORK/users"
    install -m 600 -o mosquitto -g mosquitto "$WORK/users" "$BROKER_USERS"
    is_enabled mosquitto.service || systemctl --quiet enable mosquitto
    configure_broker
}

configure_broker() {
    install -m 644 "$DEPLOY/lib/mosquitto.conf" "$BROKER_CONFIG"
    if systemd_is_running; then systemctl restart mosquitto; fi
}

# Whether the broker has the settings that the running release gave it, and this one brings others.
# Settings that the owner has changed are left alone.
has_newer_broker_settings() {
    cmp -s <(settings_in "$BROKER_CONFIG") <(settings_in "$CURRENT/deploy/lib/mosquitto.conf") &&
        ! cmp -s <(settings_in "$BROKER_CONFIG") <(settings_in "$DEPLOY/lib/mosquitto.conf")
}

settings_in() { grep -svE '^(#|$)' "$1"; }

first_start() {
    start_services && return
    show_journal
    die "installed, but the service does not stay up: run sudo sudoku-edge doctor"
}

setting() { python3 "$DEPLOY/lib/configure.py" "$CONFIG" --show "$1"; }

# Passwords go to a terminal only: anything else may be a log.
say_where_to_go() {
    local port
    port=$(setting dashboard.port)
    say
    say "Installed $("$CURRENT/bin/sudoku-edge" --version)."
    say "  Dashboard  http://$(uname -n).local:${port:-8080}/"
    if [[ -t 1 ]]; then say "  Password   $(setting dashboard.password)"; fi
    say "  Settings   $CONFIG (with the passwords of the dashboard and the broker)"
    say "  Check      sudo sudoku-edge doctor"
}

install_all() {
    local packages=(python3-pip python3-numpy python3-picamera2 python3-systemd fonts-dejavu-core kbd)
    local renew_broker=false
    if [[ -e $BROKER_CONFIG ]] && has_newer_broker_settings; then renew_broker=true; fi
    if [[ -e $CURRENT ]] && is_enabled "${UNITS[0]}"; then UPDATING=true; fi
    if [[ ! -e $CONFIG ]] && ! was_given --broker; then
        refuse_foreign_broker
        OWN_BROKER=true packages+=(mosquitto)
    fi
    step "install from apt what is missing of: ${packages[*]}" install_packages "${packages[@]}"
    step "add the user sudoku-edge" add_user
    [[ -n $WHEEL ]] || step "build the wheel" build_wheel
    step "install the release and its locked libraries in $PREFIX/releases" build_release
    step "prepare $CONFIG, keeping what is there" prepare_config
    step "check the configuration and run one inference" test_release
    if $OWN_BROKER; then step "set up Mosquitto with a generated password" set_up_broker; fi
    if $UPDATING && systemd_is_running; then step "try the new release, and roll back unless it is healthy" try_release; fi
    step "switch to the new release" switch_release
    if $renew_broker; then step "give Mosquitto this release's settings" configure_broker; fi
    step "read sudoku-edge-wifi.txt on the boot partition at each start" bash "$DEPLOY/lib/wifi.sh" install
    if ! $UPDATING && systemd_is_running; then step "start ${UNITS[*]}" first_start; fi
    $DRY_RUN || say_where_to_go
}

remove_program() {
    bash "$DEPLOY/lib/wifi.sh" remove
    if systemd_is_running; then systemctl stop "${UNITS[@]}" 2>/dev/null || true; fi
    systemctl --quiet disable "${UNITS[@]}" 2>/dev/null || true
    rm -rf "${UNITS[@]/#/$UNIT_FOLDER/}" /usr/local/bin/sudoku-edge "$PREFIX"
    if systemd_is_running; then end_trial; fi
}

remove_data() {
    rm -rf "${CONFIG%/*}" /var/lib/sudoku-edge /var/lib/{,private/}sudoku-edge-dashboard
    if getent passwd sudoku-edge >/dev/null; then userdel sudoku-edge; fi
    [[ -e $BROKER_CONFIG ]] || return 0
    rm -f "$BROKER_CONFIG" "$BROKER_USERS"
    if systemd_is_running; then systemctl try-restart mosquitto; fi
}

main() {
    read_options "$@"
    check_system
    if ! $DRY_RUN; then
        take_lock
        ask_broker_password
        make_work_folder
        trap 'rm -rf "$WORK"; roll_back' EXIT
        trap '' PIPE
        umask 022
    fi
    if $UNINSTALL; then
        step "stop the services and remove $PREFIX" remove_program
        if $PURGE; then step "remove the configuration, the history, the user and the broker's login" remove_data; fi
    else
        install_all
    fi
}

main "$@"
