# shellcheck shell=bash
# Sourced by every leg, from the root of the checkout.
set -euo pipefail

# shellcheck source=packaging/debian-packages.sh
source packaging/debian-packages.sh

export CI=true LC_ALL=C.UTF-8
# What is kept between runs only saves time: compiler and lint results by content, and Debian trees.
export RANKSCOPE_CI_CACHE=${RANKSCOPE_CI_CACHE:-${XDG_CACHE_HOME:-${HOME:-/var/tmp}/.cache}/rankscope-ci}
mkdir -p "$RANKSCOPE_CI_CACHE"
# With the checkout's path out of the compiler's input and out of __FILE__, a clone elsewhere finds the same results.
export CCACHE_DIR=$RANKSCOPE_CI_CACHE/ccache CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1
export CXXFLAGS="-fmacro-prefix-map=\"$PWD/\"="
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# run_tests BUILD_FOLDER [CTEST_OPTION...]
run_tests() {
    ctest --output-on-failure --no-tests=error --parallel "$CMAKE_BUILD_PARALLEL_LEVEL" --test-dir "$@"
}

# Prints the folder of a Debian tree that holds apt and little else. It is made from this machine's own mirror.
debian_tree() {
    local release=$1 tree=$RANKSCOPE_CI_CACHE/$1 mirror
    if [[ ! -d $tree ]]; then
        install_packages mmdebstrap debian-archive-keyring || return
        # A machine that had every package already may never have fetched the lists that name its mirror.
        apt-get -qq -o DPkg::Lock::Timeout=300 update >&2 || true
        # shellcheck disable=SC2016 # apt expands it.
        mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' "Codename: $(debian_release)" | sed -n 1p)
        rm -rf --one-file-system "$tree.partial"
        mmdebstrap --quiet --variant=apt --aptopt='Acquire::Retries "3"' --aptopt='Acquire::Check-Valid-Until "false"' \
            --aptopt='Acquire::Check-Date "false"' "$release" "$tree.partial" "${mirror:?no Debian mirror}" >&2 || return
        mv "$tree.partial" "$tree"
    fi
    echo "$tree"
}

# in_tree TREE COMMAND...: runs it with the checkout at /src. Its mounts and processes end with it.
in_tree() {
    # shellcheck disable=SC2016 # The inner shell expands them.
    unshare --mount --pid --fork --kill-child bash -euc '
        tree=$1; shift
        mkdir -p "$tree/src" "$tree/cache/ccache" "$CCACHE_DIR" "$tree/tmp/.X11-unix"
        mount --bind "$PWD" "$tree/src"
        mount --bind "$CCACHE_DIR" "$tree/cache/ccache"
        [[ ! -d /tmp/.X11-unix ]] || mount --bind /tmp/.X11-unix "$tree/tmp/.X11-unix"
        mount -t proc proc "$tree/proc"
        mount --rbind /sys "$tree/sys"
        mount --rbind /dev "$tree/dev"
        cp /etc/hosts /etc/resolv.conf "$tree/etc/" || true
        chroot "$tree" env --chdir=/src --ignore-environment HOME=/root PATH=/usr/sbin:/usr/bin LC_ALL=C.UTF-8 \
            RANKSCOPE_CI_CACHE=/cache CMAKE_BUILD_PARALLEL_LEVEL="$CMAKE_BUILD_PARALLEL_LEVEL" "$@"
    ' in_tree "$@"
}
