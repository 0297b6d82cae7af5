#!/bin/sh
# fresh.sh: an ordinary user clones the last commit on a new Debian 12, and types `make run` and
# `make test`. The guest has no network, so the caches of its apt and npm are filled first.
. tests/systems/guests/host.sh

# Of two packages with a | between them, Debian 12 has the second, and its libheif has no plugins.
wanted_packages() {
    awk '$1 ~ /^(build|video|text|run|test)$/ && $3 !~ /^plugin:/ { sub(/.*\|/, "", $2); print $2 }' \
        vendor/packages.txt
}

# fill_npm_cache HOME FOLDER: with the packages that are pinned in that folder.
fill_npm_cache() (
    mkdir "$guest/tmp/$2"
    cp "$2/package.json" "$2/package-lock.json" "$guest/tmp/$2"
    cd "$guest/tmp/$2"
    npm ci --cache="$1/.npm" --ignore-scripts --no-audit --no-fund --loglevel=error
    printf 'offline=true\nregistry=%s\n' "$(npm config get registry)" >"$1/.npmrc"
)

bootstrap bookworm-fresh bookworm --include=systemd-sysv,dbus,sudo,git,make,curl,jq
new_guest bookworm-fresh make-run.sh
# shellcheck disable=SC2046 # one word for each package
download_for_guest $(wanted_packages)
git clone --quiet --depth=1 "file://$PWD" "$guest/home/ann/sleetgarden"
fill_npm_cache "$guest/home/ann" vendor
fill_npm_cache "$guest/home/ann" tests
export SYSTEMD_NSPAWN_TMPFS_TMP=0 # Debian 12 has /tmp on the disk
judge boot_container
