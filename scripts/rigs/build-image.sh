#!/usr/bin/env bash
# Usage: build-image.sh bookworm|trixie
# Builds $RIGS/RELEASE.img, an amd64 stand-in for the official Raspberry Pi OS Lite image, with its checksum:
# the same two partitions, boot files, locked user and device groups. Prints the image's path.
set -euo pipefail
HERE=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=scripts/rigs/common.sh
source "$HERE/common.sh"
RELEASE=${1:?bookworm or trixie}
BOOT_MB=64 ROOT_MB=2560

add_pi_basics() {
    chroot "$ROOT" sh -ec 'groupadd --system gpio; useradd --uid 1000 --create-home --shell /usr/sbin/nologin pi
        systemctl --quiet disable ssh'
    mkdir -p "$ROOT/boot/firmware" "$ROOT"/var/lib/{NetworkManager,systemd/rfkill}
    # The radio is off until a country is set.
    printf '[main]\nWirelessEnabled=false\n' >"$ROOT/var/lib/NetworkManager/NetworkManager.state"
    echo 1 >"$ROOT/var/lib/systemd/rfkill/platform-3f300000.mmcnr:wlan"
    echo raspberrypi >"$ROOT/etc/hostname"
    printf '127.0.0.1\tlocalhost\n127.0.1.1\traspberrypi\n' >"$ROOT/etc/hosts"
    printf '%s\n' '/dev/vda1 /boot/firmware vfat defaults 0 0' '/dev/vda2 / ext4 defaults,noatime 0 0' >"$ROOT/etc/fstab"
    echo 'Raspberry Pi reference (a stand-in, built from Debian)' >"$BOOT/issue.txt"
    echo 'console=ttyS0 root=/dev/vda2 rootfstype=ext4 rootwait' >"$BOOT/cmdline.txt"
}

# Debian has no python3-picamera2. add_picamera2_package [FOLDER] makes one, holding FOLDER's modules.
add_picamera2_package() {
    local package=$WORK/picamera2
    mkdir -p "$package/DEBIAN" "$package/usr/lib/python3/dist-packages"
    printf '%s\n' 'Package: python3-picamera2' 'Version: 0' 'Architecture: all' 'Maintainer: sudoku-edge' \
        'Description: stand-in' >"$package/DEBIAN/control"
    touch "$package/usr/lib/python3/picamera2-stand-in" # dpkg forgets a package that has no file of its own
    if (($#)); then cp -R "$1"/* "$package/usr/lib/python3/dist-packages"; fi
    dpkg-deb -Znone --build "$package" "$ROOT/tmp/picamera2.deb"
    chroot "$ROOT" dpkg --install /tmp/picamera2.deb
}

add_virtual_hardware() {
    local kernel packages=/usr/lib/python3/dist-packages
    kernel=$(ls "$ROOT/usr/lib/modules")
    cp -R "$HERE/guest/." "$ROOT"
    install -D -m 644 -t "$ROOT/usr/lib/modules/$kernel/extra" "$RIGS"/gpio-sim/*.ko
    chroot "$ROOT" depmod "$kernel"
    cp "$HERE/virtual_camera.py" "$ROOT$packages"
    echo 'import virtual_camera' >>"$ROOT$packages/picamera2/__init__.py"
    echo 'from unittest.mock import Mock; PixelFormat = Mock()' >"$ROOT$packages/pykms.py" # for previews only
    chroot "$ROOT" python3 -m compileall -qq "$packages" || true
    echo 'rig /rig 9p trans=virtio,version=9p2000.L,msize=512000,ro 0 0' >>"$ROOT/etc/fstab"
    mkdir "$ROOT/rig"
    chroot "$ROOT" systemctl --quiet enable gpio-sim.service
    # The rest only shortens the boot.
    rm "$ROOT"/usr/lib/systemd/system-generators/systemd-{ssh,gpt-auto,tpm2,hibernate-resume}-generator
    chroot "$ROOT" systemctl --quiet mask apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer e2scrub_reap.service
    chroot "$ROOT" sh -ec 'ldconfig; systemd-hwdb update; journalctl --update-catalog; /usr/lib/systemd/systemd-update-done'
}

add_cloud_init() {
    printf '%s\n' 'datasource_list: [NoCloud, None]' 'datasource: {NoCloud: {seedfrom: "file:///boot/firmware/"}}' \
        'ssh_deletekeys: false' 'ssh_genkeytypes: []' 'resize_rootfs: false' 'locale: false' \
        >"$ROOT/etc/cloud/cloud.cfg.d/99_raspberry-pi.cfg"
    printf '%s\n' 'dsmode: local' 'instance_id: rpios-image' >"$BOOT/meta-data"
    echo '#cloud-config' >"$BOOT/user-data"
    echo '# No network is configured.' >"$BOOT/network-config"
    # Like the real image's wizard, this waits for ever, and so does all that comes after multi-user.target.
    printf '%s\n' '[Unit]' 'After=cloud-config.service' '[Service]' 'Type=oneshot' 'ExecStart=sleep infinity' \
        '[Install]' 'WantedBy=multi-user.target' >"$ROOT/usr/lib/systemd/system/userconfig.service"
    chroot "$ROOT" systemctl --quiet enable userconfig.service
}

assemble() {
    truncate --size $((1 + BOOT_MB + ROOT_MB))M "$1"
    printf '%s\n' "1M,${BOOT_MB}M,c" ',,L' | sfdisk --quiet "$1"
    mformat -F -T $((BOOT_MB * 2048)) -v bootfs -i "$1@@1M"
    mcopy -i "$1@@1M" "$BOOT"/* ::
    mke2fs -q -F -t ext4 -L rootfs -E offset=$(((1 + BOOT_MB) << 20)),nodiscard -d "$ROOT" "$1" ${ROOT_MB}M
}

build() {
    WORK=$1.work ROOT=$1.work/root BOOT=$1.work/boot
    rm -rf --one-file-system "$WORK" "$RIGS/$RELEASE"-*.img{,.sha256} && mkdir -p "$BOOT"
    cp -a "$RIGS/$RELEASE-root" "$ROOT"
    add_pi_basics
    if [[ $RELEASE == trixie ]]; then
        add_picamera2_package "$RIGS/picamera2"
        add_virtual_hardware
        add_cloud_init
    else
        add_picamera2_package
    fi
    assemble "$1"
    rm -rf --one-file-system "$WORK"
}

# The name changes with the recipe, so an edit here never meets a stale image.
NAME=$RELEASE-$(find "$HERE"/{build-image.sh,guest,virtual_camera.py} -type f | sort | xargs -d '\n' cat | cksum | cut -d' ' -f1).img
{
    need fdisk mtools e2fsprogs
    "$HERE/build-root.sh" "$RELEASE"
    cached "$NAME" build
    [[ -s $RIGS/$NAME.sha256 ]] || (cd "$RIGS" && sha256sum "$NAME" >"$NAME.sha256")
} >&2
echo "$RIGS/$NAME"
