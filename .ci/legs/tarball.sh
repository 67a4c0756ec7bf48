#!/usr/bin/env bash
# Makes the tarball, and uses it without root: on glibc 2.28 alone, and in a bare Debian tree. It needs micromamba.
# shellcheck source=.ci/bare.sh
source .ci/bare.sh

packaging/make-tarball.sh
unpack() {
    mkdir -p "$1"
    tar --extract --strip-components=1 --directory "$1" --file build-tarball/rankscope-*.tar.gz
}
folder="/opt/any folder"
demo=$folder/share/rankscope/demo/showcase

old=$tree/glibc-2.28
mkdir "$old"
cp -aL build-tarball/environment/*-conda-linux-gnu/sysroot/lib64 "$old"
unpack "$old/$folder"
# The loader finds a program's own folder through /proc.
mkdir "$old/proc"
# shellcheck disable=SC2016 # The inner shell expands them.
unshare --mount sh -c 'mount -t proc proc "$0/proc" && chroot --userspec=65534:65534 "$0" "$@"' \
    "$old" "$folder/bin/rankscope" summary "$demo" | grep 'stencil.c:15'

unpack "$tree/$folder"
shows_demo setpriv --reuid=65534 --regid=65534 --clear-groups env HOME=/nonexistent "$folder/bin/rankscope" "$demo"
