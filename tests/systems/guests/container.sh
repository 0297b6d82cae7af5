#!/bin/sh
# container.sh: builds the image on a bootstrapped base, and runs it as docs/admin/container.md says,
# but with no network. podman keeps its images in $work, and leaves nothing elsewhere.
. tests/systems/guests/host.sh
NAS_USER=1026:100
CGROUP=sleetgarden-test-$$ # a relative path, so the container stays within this script's limits
export DISABLE_HC_SYSTEMD=true # the checks below run the health check, and no timer does

for folder in /run /dev/shm /var/lib/containers; do
    mount --mkdir -t tmpfs tmpfs $folder
done
export CONTAINERS_STORAGE_CONF="$work/storage.conf" CONTAINERS_CONF="$work/containers.conf"
printf '[storage]\ndriver = "overlay"\ngraphroot = "%s"\nrunroot = "/run/containers"\n' \
    "$work/images" >"$CONTAINERS_STORAGE_CONF"
cat >"$CONTAINERS_CONF" <<END
[containers]
cgroups = "no-conmon"
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
[engine]
cgroup_manager = "cgroupfs"
events_logger = "none"
runtime = "runc"
[network]
network_config_dir = "/run/networks"
END

podman rm --all --force >/dev/null # of a run that was killed
podman volume rm --all >/dev/null
bootstrap bookworm-base bookworm
podman image exists localhost/base ||
    tar -c -C "$work/bookworm-base" . | podman import --quiet - localhost/base
make image BASE=localhost/base IMAGE_FLAGS='--network=host --isolation=chroot' >"$guest.log" 2>&1 ||
    { tail -n 40 "$guest.log" && false; }
podman image prune --force >/dev/null

rm -rf "$guest"
make_fixtures "$guest/files"
. tests/systems/guests/inside/job.sh
cd "$guest"

clean_up() {
    [ "$1" = 0 ] || podman logs --tail=40 sleetgarden || true
    podman rm --all --force --volumes >/dev/null
    find /sys/fs/cgroup -depth -type d -name $CGROUP -exec rmdir {} +
}
trap 'clean_up $?' EXIT
trap 'exit 1' INT TERM

pid() { podman inspect --format '{{.State.Pid}}' sleetgarden; }
curl() { nsenter --target="$(pid)" --net curl --noproxy '*' "$@"; }
sleetgarden() { podman exec --interactive sleetgarden sleetgarden "$@"; }
has_logged() { podman logs sleetgarden 2>&1 | grep "$1"; }
run() {
    podman run --name=sleetgarden --network=none --read-only --cap-drop=all \
        --security-opt=no-new-privileges --cgroup-parent=$CGROUP "$@" localhost/sleetgarden
}

start() {
    run --detach "$@" >/dev/null
    check_no_route_out "/proc/$(pid)"
    await "it is healthy" podman healthcheck run sleetgarden
}

stop() {
    podman stop sleetgarden >/dev/null
    check "it stops cleanly" "$(podman inspect --format '{{.State.ExitCode}}' sleetgarden)" 0
    podman rm sleetgarden >/dev/null
}

start --volume=photos:/data
check "it does not run as root" "$(podman top sleetgarden huser | sed 1d | grep -c root)" 0
await "the log has the link for the first account" has_logged /setup#
await "freshclam has tried to update" has_logged database.clamav.net
add_account
main_job
check "doctor knows that freshclam runs" "$(sleetgarden doctor | grep -c 'freshclam is enabled')" 1
podman exec sleetgarden sh -c 'echo "max_post = 1M" >/data/sleetgarden.conf'
stop

echo "A new container takes over the volume, and reads the config file in it."
start --volume=photos:/data
check "the photos are there" \
    "$(api "/photos?status=ready" | jq ".data | length")" "$(find files -type f | wc -l)"
head -c 2M /dev/zero >large
check "the setting holds" "$(api /photos --data-binary @large -w '%{http_code}' 2>/dev/null)" 413
server=$(pgrep --parent "$(pid)" --exact sleetgarden)
kill -STOP "$server"
check "a server that hangs is unhealthy" "$(podman healthcheck run sleetgarden)" unhealthy
kill -CONT "$server"
stop

echo "On a NAS, the folder belongs to one of its users."
install -d -o ${NAS_USER%:*} -g ${NAS_USER#*:} shared backup
check "the wrong user is told what to do" \
    "$(run --rm --volume="$guest/shared:/data" 2>&1 | grep -c -- "--user $NAS_USER")" 1
start --user=$NAS_USER --volume="$guest/shared:/data" --volume="$guest/backup:/backup" \
    --env=SLEETGARDEN_BACKUP_DIR=/backup
await "freshclam has tried to update" has_logged database.clamav.net
add_account
check_stored "$(send files/photo.jpg)" files/photo.jpg
sleetgarden backup
sleetgarden fsck
check "every file belongs to that user" "$(find shared backup ! -uid ${NAS_USER%:*})" ''
stop
echo 'All checks passed'
