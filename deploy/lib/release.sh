# shellcheck shell=bash
# Builds a release beside the running one, tries it, and switches to it.
#
# On trial, a release runs from units in /run, which outrank the installed ones. Nothing on the card
# points to it until it has proved healthy, so after a crash or a power cut the old release starts.
# It works on a copy of the store, which it may convert to a format that the old release cannot read.

PREFIX=/opt/sudoku-edge
CURRENT=$PREFIX/current
CONFIG=/etc/sudoku-edge/config.toml
NEW_CONFIG=/etc/sudoku-edge/.config.new.toml
STATE=/var/lib/sudoku-edge
TRIAL_STATE=$STATE/trial
UNITS=(sudoku-edge.service sudoku-edge-dashboard.service)
UNIT_FOLDER=/usr/local/lib/systemd/system
TRIAL_FOLDER=/run/systemd/system
LOCK=/run/sudoku-edge-install.lock
GUARD=/run/sudoku-edge-guard.sh
STEADY_S=20     # a release must feed the watchdog this long, without a restart
DOCTOR_TRIES=6  # the camera and the broker may take a moment to come back
HEALTH=camera,broker,service,disk

systemd_is_running() { [[ -d /run/systemd/system ]]; }
is_on_trial() { [[ -e $TRIAL_FOLDER/${UNITS[0]} ]]; }
is_enabled() { [[ -L /etc/systemd/system/multi-user.target.wants/$1 ]]; }
property() { systemctl show --value --property "$2" "$1"; }

# Sets RELEASE to a new environment. picamera2 must match the system's libcamera, so it and its numpy stay apt's.
build_release() {
    local version
    version=$(cut -d- -f2 <<<"${WHEEL##*/}")
    install -d -m 755 "$PREFIX" "$PREFIX/releases"
    roll_back # what a power cut left
    RELEASE=$(mktemp -d "$PREFIX/releases/$version-XXXX")
    chmod 755 "$RELEASE"
    python3 -m venv --system-site-packages --without-pip "$RELEASE"
    $FRESH || reuse_libraries
    install_libraries
    copy_deploy "$RELEASE"
}

remove_other_releases() {
    [[ -d $PREFIX/releases ]] || return 0
    find "$PREFIX/releases" -mindepth 1 -maxdepth 1 ! -path "$(readlink -f "$CURRENT")" -exec rm -rf {} +
}

as_service() { (cd / && runuser -u sudoku-edge -- "$@"); }

# doctor RELEASE CONFIG OPTION...: as the service's user, to see what it sees.
doctor() { as_service "$1/bin/sudoku-edge" doctor --config "$2" "${@:3}"; }

test_release() {
    doctor "$RELEASE" "$NEW_CONFIG" --only config,model || die "the new release failed its first test; nothing was switched"
}

# passing RELEASE CONFIG: the names of the health checks that pass or only warn, a line each.
passing() {
    { doctor "$1" "$2" --only "$HEALTH" --json 2>/dev/null || true; } |
        sed -n 's/.*"check": *"\([a-z]*\)", *"state": *"\(ok\|warn\)".*/\1/p' | sort
}

# Succeeds once the daemon has fed its watchdog for STEADY_S with neither service restarting.
# It cannot wait for ever: systemd ends a daemon that stops feeding.
runs_steadily() {
    local first started
    first=$(runs) started=$(property "${UNITS[0]}" ActiveEnterTimestampMonotonic)
    while [[ $(runs) == "$first" && $(grep -cx running <<<"$first") == "${#WANTED[@]}" ]]; do
        (($(property "${UNITS[0]}" WatchdogTimestampMonotonic) - started < STEADY_S * 1000000)) || return 0
        sleep 2
    done
    return 1
}

runs() { systemctl show --value --property InvocationID,SubState "${WANTED[@]}"; }

# Sets WANTED: an owner may have disabled the dashboard.
restart_services() {
    WANTED=("${UNITS[0]}")
    if is_enabled "${UNITS[1]}"; then WANTED+=("${UNITS[1]}"); fi
    systemctl restart "${WANTED[@]}"
}

start_services() {
    systemctl daemon-reload
    restart_services && runs_steadily
}

# still_passes NAMES: whatever worked under the old release must work under the new one.
still_passes() {
    local lost try
    for ((try = 0; try < DOCTOR_TRIES; try++)); do
        lost=$(comm -23 <(echo "$1" | grep .) <(passing "$RELEASE" "$NEW_CONFIG") | xargs)
        [[ -n $lost ]] || return 0
        sleep 5
    done
    say "These checks passed before and fail now: $lost"
    return 1
}

state_files() { find "$1/" -mindepth 1 -maxdepth 1 -type f "${@:2}"; }

# The folder is the service's own, so root changes nothing in it.
copy_state() {
    [[ -d $STATE ]] || return 0
    as_service mkdir -m 700 "$TRIAL_STATE" &&
        state_files "$STATE" -print0 | as_service xargs -0 --no-run-if-empty cp -p -t "$TRIAL_STATE"
}

# Each file is replaced by one rename. Cut short, the new release finds the old store, and converts it again.
adopt_trial_state() {
    local name gone=()
    [[ -d $TRIAL_STATE ]] || return 0
    while IFS= read -rd '' name; do
        [[ -e $TRIAL_STATE/$name ]] || gone+=("$STATE/$name")
    done < <(state_files "$STATE" -printf '%f\0')
    sync --file-system "$TRIAL_STATE"
    state_files "$TRIAL_STATE" -print0 | as_service xargs -0 --no-run-if-empty mv -f -t "$STATE"
    as_service rm -rf "$TRIAL_STATE" "${gone[@]}"
}

try_release() {
    local before unit
    before=$(passing "$CURRENT" "$CONFIG")
    # The guard waits for our lock, so it ends the trial however we end, even by SIGKILL.
    cp "$DEPLOY/lib/release.sh" "$GUARD"
    systemd-run --quiet --collect --description="End an abandoned sudoku-edge trial" \
        flock "$LOCK" bash -c "source $GUARD && roll_back"
    for unit in "${UNITS[@]}"; do
        sed -e "s|$CURRENT|$RELEASE|" -e "s|$CONFIG|$NEW_CONFIG|" -e "s|--state-dir $STATE|--state-dir $TRIAL_STATE|" \
            "$RELEASE/deploy/$unit" >"$TRIAL_FOLDER/$unit"
    done
    systemctl stop "${UNITS[0]}"
    if ! copy_state; then
        roll_back
        die "the store could not be copied for the trial: is there room on the card? Nothing was switched"
    fi
    start_services && still_passes "$before" && return
    show_journal
    roll_back
    die "the new release is not healthy; rolled back to $(basename "$(readlink "$CURRENT")")"
}

show_journal() { journalctl --no-pager --lines 25 "${UNITS[@]/#/--unit=}" || true; }

end_trial() {
    rm -f "${UNITS[@]/#/$TRIAL_FOLDER/}"
    systemctl daemon-reload
}

# Undoes whatever has not been switched to. After a switch, that is nothing.
roll_back() {
    if is_on_trial; then
        end_trial
        restart_services || true
    fi
    rm -f "$NEW_CONFIG"
    [[ ! -e $TRIAL_STATE ]] || as_service rm -rf "$TRIAL_STATE"
    remove_other_releases
}

switch_release() {
    local unit
    install -d "$UNIT_FOLDER"
    for unit in "${UNITS[@]}"; do install -m 644 "$RELEASE/deploy/$unit" "$UNIT_FOLDER/.$unit"; done
    ln -sfn "$RELEASE" "$CURRENT.new"
    sync --file-system "$RELEASE" # all of it is on the card before anything points to it
    mv -T "$CURRENT.new" "$CURRENT"
    mv "$NEW_CONFIG" "$CONFIG"
    for unit in "${UNITS[@]}"; do mv "$UNIT_FOLDER/.$unit" "$UNIT_FOLDER/$unit"; done
    ln -sfn "$CURRENT/bin/sudoku-edge" /usr/local/bin/sudoku-edge
    $UPDATING || systemctl --quiet --no-reload enable "${UNITS[@]}"
    if is_on_trial; then
        systemctl stop "${UNITS[0]}"
        adopt_trial_state
        end_trial
        restart_services || die "switched, but the service did not start again: run sudo sudoku-edge doctor"
    fi
    sync --file-system "$RELEASE"
    remove_other_releases
}
