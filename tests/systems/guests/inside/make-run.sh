#!/bin/sh
# The README's `make run` and `make test`, typed by a user who may use sudo.
# shellcheck source=tests/systems/guests/inside/job.sh
. ./job.sh
trap '[ $? = 0 ] || tail -n 40 ./*.log' EXIT
check_no_route_out /proc

useradd ann
chown -R ann: /home/ann
echo 'ann ALL = NOPASSWD: ALL' >/etc/sudoers.d/ann
sleetgarden() { runuser -u ann -- /home/ann/sleetgarden/build/sleetgarden "$@"; }

check "there is no compiler yet" "$(command -v cc)" ''
runuser --login ann --command 'cd sleetgarden && make run' >run.log 2>&1 &
until grep -qs '/setup#' run.log; do
    [ -d /proc/$! ] || fail "make run has ended"
    sleep 1
done
echo "ok: it prints the link for the first account"
check "freshclam is enabled" "$(systemctl is-enabled clamav-freshclam.service)" enabled
add_account
main_job
check "the library is in her home" "$(stat -c %U /home/ann/.local/share/sleetgarden)" ann

mount -o remount,size=50% /dev/shm # as on a machine of its own
runuser --login ann --command 'cd sleetgarden && make test' >test.log 2>&1
echo "ok: make test: $(tail -n 1 test.log)"
check "no file in her home is root's" "$(find /home/ann ! -user ann)" ''
echo 'All checks passed'
