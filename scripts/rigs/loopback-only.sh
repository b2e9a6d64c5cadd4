# shellcheck shell=bash
# Home Assistant and Node-RED call out to the internet unasked, so the rigs start them only where they cannot.

require_loopback_only() {
    local interfaces
    interfaces=$(ip -brief link show up | cut -d' ' -f1)
    [[ $interfaces == lo ]] && return
    echo "This needs a network with loopback only. Enter one with: unshare --net sh -c 'ip link set lo up; bash'" >&2
    exit 2
}
