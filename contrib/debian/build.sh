#!/bin/sh
# build.sh VERSION ROOT OUT: makes OUT/sleetgarden_VERSION_ARCH.deb of ROOT, which holds usr/.
set -eu
umask 022
version=$1
root=$(realpath "$2")
out=$3
here=$(realpath "$(dirname "$0")")
architecture=$(dpkg-architecture -qDEB_HOST_ARCH)
maintainer=${MAINTAINER:-The Sleetgarden authors <maintainers@sleetgarden.invalid>}

arrange_files() {
    doc=$root/usr/share/doc/sleetgarden
    install -D -m 644 -t "$root/etc/sleetgarden" "$root/usr/share/sleetgarden/sleetgarden.conf"
    gzip -9n "$root/usr/share/man/man1/sleetgarden.1"
    cat "$doc/LICENSE" "$here/copyright" >"$doc/copyright"
    rm "$doc/LICENSE"
    printf 'sleetgarden (%s) stable; urgency=medium\n\n  * Release %s.\n\n -- %s  %s\n' \
        "$version" "$version" "$maintainer" "$(date -Ru -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")" |
        gzip -9n >"$doc/changelog.gz"
}

# dpkg-shlibdeps works only in what looks like a source package.
libraries() (
    scratch=$(mktemp -d)
    trap 'rm -r "$scratch"' EXIT
    cd "$scratch"
    mkdir debian
    touch debian/control
    dpkg-shlibdeps -O "$root"/usr/libexec/sleetgarden/* >found
    sed 's/^shlibs:Depends=//' found
)

# No linker sees the codecs that libheif loads.
plugins() {
    pkg-config --atleast-version=1.16 libheif || return 0
    echo ', libheif-plugin-libde265, libheif-plugin-dav1d | libheif-plugin-aomdec'
}

write_control() {
    depends=$(libraries)
    cat >"$root/DEBIAN/control" <<END
Package: sleetgarden
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk --apparent-size "$root" | cut -f1)
Depends: adduser, tzdata, clamav-freshclam | clamav-data, ffmpeg, poppler-utils, tesseract-ocr, $depends$(plugins)
$(cat "$here/control")
END
}

arrange_files
install -D -m 755 -t "$root/DEBIAN" "$here/postinst" "$here/prerm" "$here/postrm"
echo /etc/sleetgarden/sleetgarden.conf >"$root/DEBIAN/conffiles"
(cd "$root" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums)
write_control
chmod -R go=u-w "$root"

package=$out/sleetgarden_${version}_$architecture.deb
dpkg-deb --root-owner-group --build "$root" "$package" >/dev/null
echo "  $package"
