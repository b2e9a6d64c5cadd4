#!/usr/bin/env bash
# Usage: build-root.sh bookworm|trixie
# Builds an amd64 Debian root with the packages of Raspberry Pi OS Lite that matter to us.
# Trixie also gets a kernel, cloud-init, libcamera's virtual camera and simulated GPIO lines, to boot as a VM.
set -euo pipefail
# shellcheck source=scripts/rigs/common.sh
source "$(dirname "$0")/common.sh"

BASE=systemd,systemd-sysv,udev,dbus,kmod,kbd,sudo,ca-certificates,openssh-server,network-manager,iproute2,python3,python3-numpy,python3-pil
# The VM has no network, so it comes with what the installer would fetch from apt.
VM=linux-image-amd64,initramfs-tools,cloud-init,netplan.io,python3-libcamera,python3-prctl,python3-pip,python3-systemd,fonts-dejavu-core,mosquitto

bookworm() {
    bootstrap --variant=apt --include="$BASE" bookworm "$1" "deb $(mirror) bookworm main"
}

# shellcheck disable=SC2016 # mmdebstrap passes the root as $1
trixie() {
    bootstrap --variant=apt --include="$BASE,$VM" \
        --setup-hook='mkdir -p "$1/etc/apt/preferences.d" "$1/etc/initramfs-tools/conf.d"' \
        --setup-hook='printf "Package: *libcamera*\nPin: release n=trixie-backports\nPin-Priority: 990\n" >"$1/etc/apt/preferences.d/libcamera"' \
        --setup-hook='echo MODULES=list >"$1/etc/initramfs-tools/conf.d/small"' \
        --setup-hook='mkdir -p "$1/usr/share/initramfs-tools/modules.d"; printf "%s\n" virtio_pci virtio_blk ext4 crc32c_generic >"$1/usr/share/initramfs-tools/modules.d/vm"' \
        trixie "$1" "deb $(mirror) trixie main" "deb $(mirror) trixie-backports main"
}

# Debian's kernel leaves out gpio-sim and the interrupt simulator under it, so both are built as modules.
gpio_sim() {
    local work=$1.work headers
    rm -rf "$work"
    bootstrap --variant=extract --hook-dir=/usr/share/mmdebstrap/hooks/merged-usr \
        --include=linux-headers-amd64,linux-source,libc6-dev,make,dash,coreutils,findutils,grep,sed,mawk \
        trixie "$work" "$(mirror)"
    mkdir -p "$work/module" "$work/tmp" "$work/dev" "$1"
    ln -sf mawk "$work/usr/bin/awk"
    tar -xf "$work"/usr/src/linux-source-*.tar.xz -C "$work/module" --wildcards --transform='s|.*/||' \
        '*/kernel/irq/irq_sim.c' '*/drivers/gpio/gpio-sim.c'
    # As a module, irq_sim needs a licence and may call only exported functions.
    sed -i -e 's/irq_to_desc(\(\w*\))/irq_data_to_desc(irq_get_irq_data(\1))/' \
        -e '$a #include <linux/module.h>\nMODULE_LICENSE("GPL");' "$work/module/irq_sim.c"
    echo 'obj-m += irq_sim.o gpio-sim.o' >"$work/module/Kbuild"
    headers=$(cd "$work" && echo usr/src/linux-headers-*-amd64)
    chroot "$work" make --silent -C "/$headers" M=/module modules
    cp "$work"/module/*.ko "$1"
    rm -rf "$work"
}

# The real picamera2 and what it imports, less numpy and Pillow, which come from apt as on a Pi.
picamera2() {
    uv pip install --target "$1" --python-version 3.13 --python-platform x86_64-manylinux_2_36 --no-deps \
        picamera2==0.3.38 av libarchive-c OpenEXR piexif simplejpeg tqdm videodev2
    uv pip install --target "$1" --no-deps PiDNG # source only; its C part is not needed to import it
    rm -rf "${1:?}/bin"
}

case ${1:-} in
bookworm) cached bookworm-root bookworm ;;
trixie)
    need xz-utils
    cached trixie-root trixie
    cached gpio-sim gpio_sim
    cached picamera2 picamera2
    ;;
*) echo "Usage: $0 bookworm|trixie" >&2 && exit 2 ;;
esac
