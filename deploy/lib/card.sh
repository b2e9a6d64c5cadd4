# shellcheck shell=bash
# Writes $WORK/card.img to $TARGET, a card or a file, and to nothing that matters.

is_device() { [[ $TARGET == /dev/* && $TARGET != /dev/shm/* ]] || [[ -b $TARGET ]]; }
about_target() { lsblk --nodeps --noheadings --raw --bytes --output "$1" "$TARGET"; }

on_card() {
    if [[ -w $TARGET ]]; then "$@"; else sudo "$@"; fi
}

check_target() {
    if is_device; then
        check_card
    elif [[ $TARGET -ef $IMAGE ]]; then
        die "the target is the image itself: name another file"
    elif [[ -e $TARGET && ! -f $TARGET ]]; then
        die "$TARGET is neither a card nor a file"
    fi
}

check_card() {
    local type mounts
    need_tool lsblk util-linux
    type=$(about_target TYPE 2>/dev/null) || die "$TARGET is not a disk: is the card in? lsblk lists the disks"
    [[ $type == disk || $type == loop ]] || die "$TARGET is not a whole disk: name the card, not a partition of it"
    mounts=$(lsblk --noheadings --raw --output MOUNTPOINT "$TARGET" | sed '/^$/d')
    if grep -qxE '/|/boot.*|/usr|/var|/home|\[SWAP\]' <<<"$mounts"; then die "$TARGET holds this computer's system"; fi
    [[ -z $mounts ]] || die "$TARGET is mounted at ${mounts//$'\n'/, }: unmount it first"
    if lsblk --noheadings --raw --output TYPE "$TARGET" | grep -qvxE 'disk|loop|part'; then
        die "$TARGET is in use by RAID, LVM or encryption"
    fi
    [[ $type == loop || $TARGET == /dev/mmcblk* || $(about_target RM) == 1 ]] ||
        die "$TARGET is not a removable card. For a fixed disk, write an image file and copy that yourself"
    [[ $(about_target RO) == 0 ]] || die "$TARGET is write-protected: slide the card's lock up"
}

image_size() { stat --format=%s "$WORK/card.img"; }

check_room() {
    is_device || return 0
    (($(about_target SIZE) >= $(image_size))) || die "$TARGET is too small: the image needs $(numfmt --to=si "$(image_size)")B"
}

confirm() {
    local answer=
    if $YES || [[ ! -e $TARGET ]]; then return; fi
    if is_device; then lsblk --output NAME,SIZE,MODEL,LABEL "$TARGET"; fi
    printf 'Everything on %s will be erased. Type "erase" to go on: ' "$TARGET"
    read -r answer || true
    [[ $answer == erase ]] || die "nothing was written"
}

write_target() {
    if is_device; then
        check_card # again: a desktop may have mounted it meanwhile
        on_card dd if="$WORK/card.img" of="$TARGET" bs=4M oflag=direct conv=fsync,nocreat status=progress
    else
        install -m 600 /dev/null "$TARGET" # it holds passwords
        dd if="$WORK/card.img" of="$TARGET" bs=1M conv=sparse,fsync status=progress
    fi || die "writing $TARGET failed"
}

verify_target() {
    local flags=count_bytes
    if is_device; then flags+=,direct; fi # from the card itself, not from the kernel's cache of it
    on_card dd if="$TARGET" bs=4M count="$(image_size)" iflag=$flags status=progress | cmp --silent - "$WORK/card.img" ||
        die "$TARGET does not hold what was written: the card is worn out or counterfeit, or the reader is faulty"
}
