#!/bin/sh
# systemd.sh PACKAGE: makes that package, and upgrades to it under Debian 12's systemd. The checks
# are in inside/upgrade.sh.
. tests/systems/guests/host.sh
OLD_RELEASE=39fbde3

make deb
build_old_package $OLD_RELEASE
bootstrap bookworm-amd64 bookworm "$BOOTABLE"
new_guest bookworm-amd64 upgrade.sh
add_package "$work/$OLD_RELEASE.deb" old
add_package "$1" sleetgarden
convert -size 800x600 gradient:red-green "$guest/check/old.jpg"
judge boot_container
