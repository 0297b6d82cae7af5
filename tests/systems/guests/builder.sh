# shellcheck shell=sh
# Building the package for another system, in a root of its own.
. tests/systems/guests/host.sh

# build_packages SUFFIX: what the build needs beside Node, for mmdebstrap's --include. Each library
# gets the suffix, such as ":arm64". Of two packages with a | between them, $2 picks one.
build_packages() {
    awk -v suffix="$1" -v choice="$2" '$1 == "build" && $2 !~ /^(nodejs|npm)$|plugin/ {
        count = split($2, names, "|")
        name = names[count > 1 ? choice : 1]
        if (name != "node-llhttp") printf "%s%s,", name, name ~ /-dev$/ ? suffix : ""
    } END { print "ccache" }' vendor/packages.txt
}

# build_package ROOT SOURCES VARIABLE=VALUE...: makes $work/ROOT.deb in that root, of the tarball of
# `make dist`, with no network.
build_package() {
    root=$work/$1 sources=$2
    shift 2
    rm -rf "$root/source"
    mkdir "$root/source"
    tar -xf "$sources" -C "$root/source" --strip-components=1
    unshare --net chroot "$root" env -i PATH=/usr/lib/ccache:/usr/bin:/bin HOME=/root CI=true \
        CFLAGS=-O2 DPKG_DEB_COMPRESSOR_LEVEL=0 "$@" make -C /source --keep-going deb >"$root.log" 2>&1 ||
        { grep -v '^  build/' "$root.log" && false; }
    mv "$root"/source/build/sleetgarden_*.deb "$root.deb"
}
