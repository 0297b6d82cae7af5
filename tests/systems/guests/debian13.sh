#!/bin/sh
# debian13.sh SOURCES: builds that tarball on Debian 13, and installs the package on a clean one.
. tests/systems/guests/builder.sh

bootstrap trixie-builder trixie --include="$(build_packages '' 1)"
build_package trixie-builder "$1"
bootstrap trixie-amd64 trixie "$BOOTABLE"
new_guest trixie-amd64 install.sh
add_package "$work/trixie-builder.deb" sleetgarden
judge boot_container
