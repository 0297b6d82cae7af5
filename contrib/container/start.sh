#!/bin/sh
# Starts the server in its container, and freshclam beside it.
set -eu

if [ ! -w /data ]; then
    echo "The user $(id -u) cannot write to /data, which belongs to $(stat -c %u:%g /data)." \
        "Start the container with --user $(stat -c %u:%g /data), or chown that folder." >&2
    exit 1
fi

# freshclam's own daemon would wait two hours after a failure, and a NAS often starts its containers
# before its network is up.
update_signatures() {
    while :; do
        if freshclam --quiet; then sleep 2h; else sleep 15m; fi
    done
}

if [ "$SLEETGARDEN_SIGNATURE_DIRS" != none ]; then
    mkdir -p /data/signatures
    update_signatures &
fi
exec sleetgarden serve
