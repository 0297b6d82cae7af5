# shellcheck shell=sh
# The package and its units, in a guest that runs systemd.
# shellcheck source=tests/systems/guests/inside/job.sh
. ./job.sh
# shellcheck disable=SC2034 # for the scripts that include this one
config=/etc/sleetgarden/sleetgarden.conf
trap '[ $? = 0 ] || journalctl --lines=60 --unit="sleetgarden*"' EXIT
check_no_route_out /proc

property() { systemctl show --value --property="$2" "$1"; }

# apt_get ARGUMENT...: keeps the admin's config file, and speaks only if it fails.
apt_get() {
    apt-get -y --no-install-recommends -o Dpkg::Options::=--force-confold "$@" \
        >apt.log 2>&1 || { cat apt.log && fail "apt-get $*"; }
}

check_units() {
    for unit in sleetgarden.service sleetgarden-backup.timer sleetgarden-fsck.timer \
        clamav-freshclam.service; do
        check "$unit is enabled" "$(systemctl is-enabled "$unit")" enabled
    done
    await "the service is active" systemctl is-active sleetgarden.service
    check "the service started at its first try" "$(property sleetgarden.service NRestarts)" 0
}

has_run() { [ "$(property "$1" InactiveEnterTimestampMonotonic)" -gt "$2" ]; }

# fire NAME: has that timer go off in a second, and waits for the run of its service.
fire() {
    before=$(property "$1.service" InactiveEnterTimestampMonotonic)
    mkdir -p "/run/systemd/system/$1.timer.d"
    printf '[Timer]\nOnActiveSec=1\nAccuracySec=1ms\nRandomizedDelaySec=0\n' \
        >"/run/systemd/system/$1.timer.d/now.conf"
    systemctl daemon-reload
    systemctl restart "$1.timer"
    await "$1 has run" has_run "$1.service" "$before"
    check "$1.timer ran its service" "$(property "$1.service" ExecMainStatus)" 0
}
