#!/bin/bash
# The first boot of an image without cloud-init. The kernel command line runs this, with no network, and reboots.
# It does not stop at an error: the Pi must come up, so that its owner can log in and look.
set -u
BOOT=/boot/firmware
PAYLOAD=$BOOT/sudoku-edge
PI_HOSTNAME='' PI_USER='' PASSWORD_HASH='' SSH_KEYS=''

set_hostname() {
    echo "$PI_HOSTNAME" >/etc/hostname
    sed -i '/^127\.0\.1\.1\s/d' /etc/hosts
    printf '127.0.1.1\t%s\n' "$PI_HOSTNAME" >>/etc/hosts
}

# The image has a locked user 1000, waiting for a name.
set_user() {
    local old
    old=$(id -nu 1000)
    if [[ $old != "$PI_USER" ]]; then
        usermod --login "$PI_USER" --home "/home/$PI_USER" --move-home "$old"
        groupmod --new-name "$PI_USER" "$old"
    fi
    usermod --append --groups sudo,adm "$PI_USER"
    rm -f /etc/sudoers.d/010_pi-nopasswd
    if [[ -n $PASSWORD_HASH ]]; then
        echo "$PI_USER:$PASSWORD_HASH" | chpasswd --encrypted
    else
        install -m 440 /dev/stdin /etc/sudoers.d/010_pi-nopasswd <<<"$PI_USER ALL=(ALL) NOPASSWD: ALL"
    fi
}

set_ssh_keys() {
    [[ -n $SSH_KEYS ]] || return 0
    install -d -m 700 -o "$PI_USER" -g "$PI_USER" "/home/$PI_USER/.ssh"
    install -m 600 -o "$PI_USER" -g "$PI_USER" /dev/stdin "/home/$PI_USER/.ssh/authorized_keys" <<<"$SSH_KEYS"
    echo 'PasswordAuthentication no' >/etc/ssh/sshd_config.d/keys-only.conf
}

set_wifi() {
    [[ -e $PAYLOAD/wifi.nmconnection ]] || return 0
    install -D -m 600 -t /etc/NetworkManager/system-connections "$PAYLOAD/wifi.nmconnection"
}

main() {
    # shellcheck source=/dev/null
    if source "$PAYLOAD/login"; then # gone if a power cut made us run twice
        set_hostname
        set_user
        set_ssh_keys
        set_wifi
        bash "$PAYLOAD/deploy/first-boot/move-in.sh"
    fi
    sed -i 's/ systemd\.\(run\|run_success_action\|unit\)=[^ ]*//g' "$BOOT/cmdline.txt"
    rm -f "$BOOT/firstrun.sh"
    sync
    exit 0
}

main
