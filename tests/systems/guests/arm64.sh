#!/bin/sh
# arm64.sh SOURCES: cross-compiles that tarball, and installs the package on Debian 12's arm64 kernel
# in QEMU. The whole machine is emulated, so the workers' seccomp filters are real.
. tests/systems/guests/builder.sh
TRIPLET=aarch64-linux-gnu
builder=$work/bookworm-cross

# Setting up arm64 packages runs arm64 programs. Since Linux 6.7 a user namespace can have a
# binfmt_misc of its own, so QEMU is registered for them there, and not for the whole machine.
if [ "$1" = --bootstrap ]; then
    mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
    sed "s|/usr/libexec/|$builder&|" \
        "$builder/usr/lib/binfmt.d/qemu-aarch64.conf" >/proc/sys/fs/binfmt_misc/register
    bootstrap bookworm-arm64 bookworm --mode=root --architectures=arm64 --skip=check/qemu "$BOOTABLE"
    exit
fi

bootstrap_in_user_namespace() {
    # shellcheck disable=SC2016 # the inner shell expands it
    unshare --user --mount sh -c \
        'until grep -q . /proc/self/gid_map; do sleep 0.1; done; exec "$0" --bootstrap' "$0" &
    while [ "$(readlink /proc/$!/ns/user)" = "$(readlink /proc/$$/ns/user)" ]; do sleep 0.1; done
    for map in uid_map gid_map; do echo 0 0 65536 >/proc/$!/$map; done
    wait $!
}

fetch_kernel() (
    cd "$guest/tmp"
    guest_apt download linux-image-cloud-arm64
    guest_apt download "$(dpkg-deb --field linux-image-cloud-*.deb Depends | cut -d ' ' -f 1)"
    dpkg-deb --fsys-tarfile linux-image-[0-9]*.deb | tar -xO --wildcards './boot/vmlinuz-*' >"$guest.kernel"
    rm ./*.deb
)

# The whole root is the initramfs, so the kernel needs no modules. It may fill half of the memory.
boot_machine() {
    (cd "$guest" && find . -print0 | cpio --quiet --null --create --format=newc) >"$guest.cpio"
    timeout 60m qemu-system-aarch64 -machine virt -cpu cortex-a72 -smp 2 -m 5G -nic none \
        -nographic -no-reboot -kernel "$guest.kernel" -initrd "$guest.cpio" \
        -append 'console=ttyAMA0 rdinit=/sbin/init quiet panic=-1 systemd.default_timeout_start_sec=600'
    rm "$guest.cpio" "$guest.kernel"
}

bootstrap bookworm-cross bookworm --architectures=amd64,arm64 \
    --include="crossbuild-essential-arm64,qemu-user-static,$(build_packages :arm64 2)"
build_package bookworm-cross "$1" DEB_HOST_ARCH=arm64 CC=$TRIPLET-gcc STRIP=$TRIPLET-strip \
    PKG_CONFIG_PATH=/usr/lib/$TRIPLET/pkgconfig EMULATOR=qemu-aarch64-static
[ -d "$work/bookworm-arm64" ] || bootstrap_in_user_namespace
new_guest bookworm-arm64 install.sh
add_package "$builder.deb" sleetgarden
fetch_kernel
judge boot_machine
