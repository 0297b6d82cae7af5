#!/bin/sh
# The package's whole life: an old release with a library, the upgrade, a reboot, the timers, a
# purge, and a new installation that finds the library again.
# shellcheck source=tests/systems/guests/inside/service.sh
. ./service.sh
START_TIMEOUT_S=5
database=/var/lib/sleetgarden/sleetgarden.db

as_service() { runuser -u sleetgarden -- "$@"; }

# Each migration checks every foreign key, so a large table of them makes the upgrade long.
make_migration_long() {
    systemctl stop sleetgarden
    as_service sqlite3 "$database" 'CREATE TABLE ballast (a INTEGER PRIMARY KEY, b REFERENCES ballast);
        INSERT INTO ballast SELECT value, value FROM generate_series(1, 10000000)'
    systemctl start sleetgarden
    mkdir -p /run/systemd/system/sleetgarden.service.d
    printf '[Service]\nTimeoutStartSec=%s\n' $START_TIMEOUT_S \
        >/run/systemd/system/sleetgarden.service.d/hurry.conf
}

upgrade() {
    apt_get install /check/old.deb
    add_account
    send old.jpg >old-id
    echo 'backup_dir = /srv/backup' >>"$config"
    install -d -o sleetgarden -g sleetgarden -m 700 /srv/backup
    systemctl start sleetgarden-backup.service
    make_migration_long

    apt_get install --reinstall /check/sleetgarden.deb
    check_units
    took_s=$((($(property sleetgarden ActiveEnterTimestampMonotonic) - \
        $(property sleetgarden ExecMainStartTimestampMonotonic)) / 1000000))
    [ $took_s -gt $START_TIMEOUT_S ] || fail "the migration was too quick to prove anything"
    echo "ok: a start of $took_s s outlived a timeout of $START_TIMEOUT_S s"
    check "the old database was copied" "$(cd "${database%/*}" && echo before-*)" before-011.db
    check_stored "$(cat old-id)" old.jpg

    systemctl stop sleetgarden
    check "it stops cleanly" "$(property sleetgarden Result)" success
    as_service sqlite3 "$database" 'DROP TABLE ballast; VACUUM'
    systemctl start sleetgarden
}

after_reboot() {
    check_units
    check_stored "$(cat old-id)" old.jpg
    main_job

    fire sleetgarden-backup
    check "the old backup was added to" "$(sleetgarden restore /srv/backup --list --json | jq '.data.snapshots | length')" 2
    fire sleetgarden-fsck

    pid=$(property sleetgarden MainPID)
    kill -KILL "$pid"
    await "systemd has restarted it" sh -c 'systemctl show sleetgarden | grep -x NRestarts=1'
    await "the server is ready" curl --fail "$url/readyz"
    echo "ok: it comes back after a kill"

    apt_get purge sleetgarden
    check "the purge names the library" "$(grep -c 'kept in /var/lib/sleetgarden' apt.log)" 1
    check "no unit is left running" \
        "$(systemctl list-units --state=active,failed --no-legend 'sleetgarden*')" ''
    check "no file is left in /etc or /usr" "$(find /etc /usr -name '*sleetgarden*')" ''

    apt_get install /check/sleetgarden.deb
    check_units
    await "the server is ready" curl --fail "$url/readyz"
    check_stored "$(cat old-id)" old.jpg
}

if [ ! -e old-id ]; then
    upgrade
    systemctl reboot
    sleep infinity # ending would power the guest off
fi
after_reboot
echo 'All checks passed'
