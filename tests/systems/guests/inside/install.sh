#!/bin/sh
# A first installation, as docs/admin/install.md gives it.
# shellcheck source=tests/systems/guests/inside/service.sh
. ./service.sh

echo "$(sed -n "s/^PRETTY_NAME=//p" /etc/os-release), Linux $(uname -rm)"
apt_get install /check/sleetgarden.deb
dpkg-query --show systemd ffmpeg libheif1 'libllhttp*' 'libclamav1*' 2>/dev/null || true
check_units
add_account
main_job
for service in sleetgarden-backup sleetgarden-fsck; do
    check "$service has not failed" "$(property "$service" Result)" success
done
echo 'backup_dir = /var/backups/sleetgarden' >>"$config"
install -d -o sleetgarden -g sleetgarden -m 700 /var/backups/sleetgarden
systemctl start sleetgarden-backup.service sleetgarden-fsck.service || fail "a timer's service"
check "the backup has a snapshot" "$(sleetgarden restore /var/backups/sleetgarden --list --json | jq '.data.snapshots | length')" 1
echo 'All checks passed'
