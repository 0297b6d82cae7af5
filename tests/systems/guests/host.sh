# shellcheck shell=sh
# What the scripts of this folder share: root file systems, fixtures, and booting a container.
# They run as root, from the top of the tree. The roots are kept in $work for the next run.
set -eu
[ "$(id -u)" = 0 ] || { echo "$0 makes root file systems, so it must run as root." >&2 && exit 1; }

# Whatever a script mounts is seen only by it, and goes when it ends.
[ -n "${HAS_OWN_MOUNTS:-}" ] || HAS_OWN_MOUNTS=1 exec unshare --mount "$0" "$@"

here=tests/systems/guests
mkdir -p "${TEST_BUILD:=build}/systems"
work=$(realpath "$TEST_BUILD/systems")
guest=$work/$(basename "$0" .sh)-guest
export DEBIAN_FRONTEND=noninteractive LC_ALL=C.UTF-8
export DPKG_DEB_COMPRESSOR_LEVEL=0 # these packages go nowhere, and xz would take half a minute

# mirror LABEL: where this machine's apt gets Debian, or Debian-Security.
mirror() {
    # shellcheck disable=SC2016 # apt expands it
    apt-get indextargets --format '$(REPO_URI)' "Label: $1" | head -n 1 | grep . ||
        { echo "apt knows no mirror of $1; run apt-get update." >&2 && false; }
}

# bootstrap NAME SUITE OPTION...: makes the root $work/NAME with mmdebstrap, unless it is there.
bootstrap() (
    root=$work/$1 suite=$2
    shift 2
    [ ! -d "$root" ] || return 0
    echo "Making $root"
    main=$(mirror Debian) security=$(mirror Debian-Security)
    rm -rf --one-file-system "$root.new"
    mmdebstrap --quiet --variant=apt --dpkgopt=force-unsafe-io "$@" "$suite" "$root.new" \
        "deb $main $suite main" "deb $main $suite-updates main" "deb $security $suite-security main"
    mv "$root.new" "$root"
)

# A system that boots, with the tools of inside/. ffmpeg is there only to save each run its time.
# shellcheck disable=SC2034 # for the scripts that include this one
BOOTABLE=--include=systemd-sysv,dbus,adduser,curl,jq,sqlite3,ffmpeg

# make_fixtures FOLDER: the files that inside/job.sh sends.
make_fixtures() {
    mkdir -p "$1"
    cp data/samples/grey.heic data/samples/grey.avif "$1"
    convert -size 1600x1200 gradient:orange-navy "$1/photo.jpg"
    for format in png webp tiff gif; do convert "$1/photo.jpg" -resize 25% "$1/picture.$format"; done
    # No browser plays MPEG-4 part 2, so this one needs a playback copy.
    ffmpeg -v error -y -f lavfi -i testsrc=d=1:s=320x240:r=10 -f lavfi -i sine=d=1 -c:v mpeg4 \
        "$1/video.mov"
}

# new_guest ROOT SCRIPT: makes $guest, a copy of that root that runs a script of inside/ at each boot.
new_guest() {
    rm -rf --one-file-system "$guest"
    cp -a "$work/$1" "$guest"
    cp -r "$here/inside" "$guest/check"
    make_fixtures "$guest/check/files"
    guest_apt update
    sed "s/SCRIPT/$2/" "$here/inside/check.service" >"$guest/etc/systemd/system/check.service"
    systemctl --quiet --root="$guest" enable check.service
    systemctl --quiet --root="$guest" mask console-getty.service serial-getty@.service
}

# What the guest needs is downloaded here, and is installed only once it runs without a network,
# because installing freshclam starts it.
download_for_guest() { guest_apt install --yes --download-only --no-install-recommends "$@"; }

# add_package FILE NAME: gives the guest that package as /check/NAME.deb, and what it depends on.
add_package() {
    cp "$1" "$guest/check/$2.deb"
    download_for_guest "$guest/check/$2.deb"
}

# This machine's apt works on the guest's files, since the guest may be of another architecture.
guest_apt() {
    architecture=$(dpkg-query --admindir="$guest/var/lib/dpkg" -Wf '${Architecture}' dpkg)
    cat >"$guest/check/apt.conf" <<END
Dir "$guest";
Dir::State::status "$guest/var/lib/dpkg/status";
APT { Architecture "$architecture"; Architectures "$architecture"; Sandbox::User "root"; };
Acquire::Languages "none";
END
    APT_CONFIG=$guest/check/apt.conf apt-get -qq "$@"
}

# The guest's cgroups, in each hierarchy that nspawn uses and this machine has.
guest_cgroups() {
    for top in /sys/fs/cgroup /sys/fs/cgroup/unified /sys/fs/cgroup/systemd; do
        [ ! -e $top/cgroup.procs ] || echo $top/sleetgarden-test-$$
    done
}

# nspawn makes its cgroups below the one that it is in, so it is given one that is removed after.
boot_once() {
    status=0
    (
        for cgroup in $(guest_cgroups); do mkdir "$cgroup" && echo 0 >"$cgroup/cgroup.procs"; done
        SYSTEMD_NSPAWN_UNIFIED_HIERARCHY=1 exec timeout 60m systemd-nspawn --quiet --boot \
            --directory="$guest" --private-network --register=no --keep-unit --console=read-only \
            --system-call-filter='landlock_create_ruleset landlock_add_rule landlock_restrict_self' \
            --system-call-filter=seccomp --resolv-conf=off --timezone=off --link-journal=no \
            systemd.show_status=no
    ) || status=$?
    for cgroup in $(guest_cgroups); do find "$cgroup" -depth -type d -exec rmdir {} +; done
}

# Runs $guest in systemd-nspawn, with no network but its own loopback, until it powers off. nspawn
# ends with 133 when the guest reboots.
boot_container() {
    mount -t tmpfs tmpfs /run
    boot_once
    while [ $status = 133 ]; do boot_once; done
}

# judge COMMAND...: shows what the guest prints while the command runs it, and fails unless its
# script got to its end.
judge() {
    "$@" </dev/null | tee "$guest.log"
    grep -q '^All checks passed' "$guest.log" ||
        { echo "The guest failed. It is kept in $guest." >&2 && false; }
    rm -rf --one-file-system "$guest"
}

# build_old_package COMMIT: makes $work/COMMIT.deb, unless it is there. It has little to do, so it is
# not optimised.
build_old_package() {
    [ ! -e "$work/$1.deb" ] || return 0
    mkdir -p "$work/$1"
    git archive "$1" | tar -x -C "$work/$1"
    make -C "$work/$1" deb BUILD=build CFLAGS=-O0 CI= >"$work/$1.log" 2>&1 ||
        { tail -n 40 "$work/$1.log" && false; }
    mv "$work/$1"/build/sleetgarden_*.deb "$work/$1.deb"
    rm -r "${work:?}/$1"
}
