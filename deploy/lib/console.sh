#!/bin/sh
# Usage: console.sh hide CONFIG | show
# The login prompt and its cursor draw on the same framebuffer as we do. While the screen is ours,
# an empty virtual terminal is in front; Alt+F1 still brings the login back.
set -eu
EMPTY=9 # logins take 1 to 6, a desktop 7, and the first-boot wizard 8

screen_is_on() {
    python3 -I -S -c '
import sys, tomllib
sys.exit(not tomllib.load(open(sys.argv[1], "rb")).get("display", {}).get("device"))' "$1" 2>/dev/null
}

if [ "$1" = hide ] && screen_is_on "$2"; then
    printf '\033[?25l\033[9;0]' >/dev/tty$EMPTY # no cursor, no blanking
    timeout 5 chvt $EMPTY
elif [ "$1" = show ] && [ "$(cat /sys/class/tty/tty0/active 2>/dev/null)" = tty$EMPTY ]; then
    timeout 5 chvt 1
fi
