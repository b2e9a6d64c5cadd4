# shellcheck shell=bash
# What install.sh, flash.sh and update.sh share.
# shellcheck disable=SC2034 # they use the variables

DEPLOY=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
DRY_RUN=false
WHEEL=
DEVICE_OPTIONS=() # --broker and the like, as they were given
export TMPDIR=${TMPDIR:-/var/tmp} # /tmp may be in memory, of which a Zero 2 W has little

# A closed terminal or a dropped SSH link must not stop the work half done.
say() { printf '%s\n' "$*" || true; }
die() { say "${0##*/}: $*" >&2 && exit 1; }
usage_error() { say "${0##*/}: $* (see --help)" >&2 && exit 2; }
need_value() { [[ -n ${2:-} ]] || usage_error "$1 needs a value"; }

# step DESCRIPTION COMMAND...: every change goes through here, so that --dry-run makes none.
step() {
    if $DRY_RUN; then
        say "Would: $1"
    else
        say "==> $1"
        "${@:2}"
    fi
}

# need_tool COMMAND PACKAGE
need_tool() { command -v "$1" >/dev/null || die "$1 is missing: install the package $2"; }

# Makes $WORK, a private folder that goes when the script ends.
make_work_folder() {
    WORK=$(mktemp -d "$TMPDIR/sudoku-edge.XXXXXX")
    trap 'rm -rf "$WORK"' EXIT
    trap 'exit 1' HUP INT TERM
}

# ask_secret VARIABLE QUESTION: from the environment, else from the terminal. An argument would show in `ps`.
ask_secret() {
    if [[ -z ${!1+set} ]]; then
        [[ -t 0 ]] || usage_error "set $1, or run this in a terminal to be asked"
        IFS= read -rs -p "$2: " "${1?}" && say
    fi
    export "${1?}"
}

new_password() { python3 -c 'import secrets; print("-".join(secrets.token_hex(2) for _ in range(5)))'; }

DEVICE_HELP="  --broker URL        an existing broker, as mqtt://HOST:PORT; also mqtts://, ws:// and wss://
                      (default: set up Mosquitto on the Pi, with a generated password)
  --broker-user NAME  its user name; the password is asked for, or read from BROKER_PASSWORD
  --camera SOURCE     picamera (the default), a USB webcam such as /dev/video0, or an rtsp:// or http:// address
  --hdmi              show the live picture and the answer on the HDMI screen
  --button            watch a push button between GPIO 17 and ground
  --led               drive a status LED on GPIO 27"
COMMON_HELP="  --wheel FILE        install this wheel (default: build one from this checkout)
  --dry-run           say what would be done, and change nothing
  --help              show this text"

# Each of these two takes one option from the front of its arguments, and sets TAKEN to the words used.
take_common_option() {
    case $1 in
    --wheel)
        need_value "$@"
        [[ -f $2 && ${2##*/} == sudoku_edge-*.whl ]] || usage_error "$2 is not a sudoku_edge-*.whl file"
        WHEEL=$(readlink -f "$2") TAKEN=2
        ;;
    --dry-run) DRY_RUN=true TAKEN=1 ;;
    -h | --help) show_help && exit 0 ;;
    *) usage_error "unknown option $1" ;;
    esac
}

# An address that the daemon would refuse must be refused here, or the first boot could never succeed.
HOST_AND_PORT='([A-Za-z0-9_-]{1,63}(\.[A-Za-z0-9_-]{1,63})*\.?|\[[0-9A-Fa-f:]+\])(:([0-9]{1,5}))?'

# check_port OPTION PORT: an empty port is the scheme's own.
check_port() { ((10#${2:-1} >= 1 && 10#${2:-1} <= 65535)) || usage_error "the port of $1 must be from 1 to 65535"; }

check_broker() {
    local plain="^mqtts?://$HOST_AND_PORT\$" websocket="^wss?://$HOST_AND_PORT(/[A-Za-z0-9._~/-]*)?\$"
    [[ $1 != *@* ]] || usage_error "leave the user and password out of --broker: use --broker-user"
    [[ $1 =~ $plain || $1 =~ $websocket ]] || usage_error "--broker must look like mqtt://HOST:PORT"
    check_port --broker "${BASH_REMATCH[4]}"
}

check_camera() {
    local attached='^(picamera|[0-9]{1,3}|/dev/video[0-9]+|/dev/v4l/[[:graph:]]+)$'
    local network="^(rtsps?|https?)://$HOST_AND_PORT(/[[:graph:]]*)?\$"
    [[ ! $1 =~ $attached ]] || return 0
    [[ $1 != *@* ]] || usage_error "leave the password out of --camera: add it to [camera] in the configuration later"
    [[ $1 =~ $network ]] || usage_error "--camera takes picamera, a device such as /dev/video0, or an address"
    check_port --camera "${BASH_REMATCH[5]}"
}

take_device_option() {
    case $1 in
    --broker)
        need_value "$@" && check_broker "$2"
        TAKEN=2
        ;;
    --camera)
        need_value "$@" && check_camera "$2"
        TAKEN=2
        ;;
    --broker-user)
        [[ ${2:--} != -* ]] || usage_error "--broker-user needs a name"
        TAKEN=2
        ;;
    --hdmi | --button | --led) TAKEN=1 ;;
    *) take_common_option "$@" && return ;;
    esac
    DEVICE_OPTIONS+=("${@:1:TAKEN}")
}

# No pipe into grep -q: it may leave before the writer is done, which pipefail counts as a failure.
was_given() {
    local word
    for word in "${DEVICE_OPTIONS[@]}"; do [[ $word != "$1" ]] || return 0; done
    return 1
}

ask_broker_password() {
    was_given --broker-user || return 0
    was_given --broker || usage_error "--broker-user needs --broker"
    ask_secret BROKER_PASSWORD "Password for the broker"
}

# Sets WHEEL. The build runs on a copy, so that it leaves nothing in the checkout and picks up nothing stale.
build_wheel() {
    local source=$DEPLOY/..
    [[ -f $source/setup.cfg ]] || die "this is not a checkout of sudoku-edge: name a wheel with --wheel"
    python3 -m pip --version >/dev/null 2>&1 || die "pip is missing: install the package python3-pip"
    mkdir "$WORK/source"
    cp -R "$source"/{edge,setup.cfg,pyproject.toml,README.md,LICENSE} "$WORK/source"
    python3 -m pip wheel --quiet --no-deps --wheel-dir "$WORK/built" "$WORK/source" ||
        die "the wheel could not be built: is the network up?"
    WHEEL=$(echo "$WORK"/built/*.whl)
}

# copy_deploy FOLDER: the files that a Pi needs, as FOLDER/deploy.
copy_deploy() {
    mkdir -p "$1/deploy"
    cp -R "$DEPLOY"/{install.sh,config.toml,*.service,lib,locks,first-boot} "$1/deploy"
    chmod -R u=rwX,go=rX "$1/deploy"
    chmod 755 "$1"/deploy/{install.sh,lib/console.sh} # a FAT partition or a zip file loses the bit
}
