#!/bin/sh
# Makes freshclam start at every boot. Debian's package starts its service but does not enable it,
# so signature updates would stop at the next boot. This script starts nothing and needs no network.
#
#     enable-freshclam           enables the service, as root, unless something else was chosen
#     enable-freshclam --check   exits with 0 if there is nothing to do, and with 1 otherwise
set -eu

# An admin may have chosen one of the package's other ways to update (its timer, cron, or whenever
# an interface comes up), or have masked the service to keep it off.
is_decided() {
    for unit in clamav-freshclam.service clamav-freshclam-once.timer; do
        case $(systemctl is-enabled "$unit" 2>/dev/null) in enabled | masked) return 0 ;; esac
    done
    [ -e /etc/cron.d/clamav-freshclam ] || [ -e /var/lib/clamav/interface ]
}

# Without systemd, the package's init script starts freshclam at boot.
if ! command -v systemctl >/dev/null || is_decided; then exit 0; fi
[ "${1:-}" != --check ] || exit 1
systemctl --quiet enable clamav-freshclam.service
