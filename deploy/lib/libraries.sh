# shellcheck shell=bash
# Fills the environment $RELEASE with $WHEEL and the libraries in deploy/locks, and nothing else.

release_pip() { "$RELEASE/bin/python" -I -m pip --disable-pip-version-check --no-cache-dir "$@"; }

pip_install() {
    release_pip install --quiet --prefer-binary --no-warn-conflicts "$@" ||
        die "pip could not install the libraries: is the network up, and is there room on the card?"
}

# Hard links cost no space and need no network. pip replaces files and never writes into them.
reuse_libraries() {
    local packages
    packages=$(cd "$RELEASE" && echo lib/python3*/site-packages)
    [[ -d $CURRENT/$packages ]] || return 0
    cp -al "$CURRENT/$packages/." "$RELEASE/$packages"
}

install_libraries() {
    local python lock
    python=$(python3 -I -c 'import sys; print("%d.%d" % sys.version_info[:2])')
    lock=$DEPLOY/locks/python$python.txt
    pip_install --force-reinstall --no-deps "$WHEEL"
    if [[ -e $lock ]]; then
        pip_install --no-deps --require-hashes --only-binary :all: --requirement "$lock"
        remove_unlocked "$lock"
        check_requirements
    else
        say "No libraries are locked for Python $python, so the newest are installed."
        python3 -I -c 'from importlib.metadata import version; print("numpy==" + version("numpy"))' >"$WORK/keep.txt"
        list_requirements >"$WORK/needed.txt"
        pip_install --constraint "$WORK/keep.txt" --requirement "$WORK/needed.txt" 'gpiod>=2.1'
    fi
}

# Those of the installed wheel, but for amqtt: on a Pi, `demo` uses Mosquitto.
list_requirements() {
    "$RELEASE/bin/python" -I -c 'from importlib.metadata import requires; print(*requires("sudoku-edge"), sep="\n")' |
        grep -vE '^amqtt|extra =='
}

# remove_unlocked LOCK: what only an earlier release needed goes, so that an updated device equals a new one.
remove_unlocked() {
    local name unlocked=()
    for name in $(release_pip list --local --format freeze | cut -d= -f1 | tr 'A-Z_.' 'a-z--'); do
        [[ $name == sudoku-edge ]] || grep -q "^$name==" "$1" || unlocked+=("$name")
    done
    ((${#unlocked[@]} == 0)) || release_pip uninstall --quiet --yes "${unlocked[@]}"
}

# A wheel of another release may need what this lock lacks. Only `demo` uses amqtt.
# On x86, LiteRT is asked for beside tflite-runtime, and either will do.
check_requirements() {
    local unmet
    unmet=$({ release_pip check || true; } | grep '^sudoku.edge ' | grep -vE 'amqtt|ai.edge.litert') || return 0
    die "${unmet%%$'\n'*} Install this wheel with the deploy folder of its own release"
}
