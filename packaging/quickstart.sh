#!/usr/bin/env bash
set -euo pipefail

usage() {
    cat <<'TEXT'
Usage: packaging/quickstart.sh [RUN...]   build rankscope and open RUN, or the demo
       packaging/quickstart.sh test       build rankscope and run its tests

Both first install the Debian packages that are missing, through sudo unless you are root.
With no display, the run's summary is printed. The programs are left in build/bin.
TEXT
}

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
# shellcheck source=packaging/debian-packages.sh
source "$root/packaging/debian-packages.sh"

# A compiler can take a gigabyte for a unity file, so a machine with many cores and little memory runs fewer.
parallel_jobs() {
    local cores gigabytes
    cores=$(nproc)
    gigabytes=$(awk '/^MemAvailable:/ { print int($2 / 1048576) }' /proc/meminfo)
    echo $((gigabytes < 1 ? 1 : gigabytes < cores ? gigabytes : cores))
}

# set_up INSTALLER TARGET...
set_up() {
    local installer=$1 strict=OFF
    shift
    if command -v apt-get >/dev/null; then
        "$installer"
    else
        echo "There is no apt here, so nothing is installed. docs/install.md lists what the build needs." >&2
    fi
    [[ -z ${CI:-} ]] || strict=ON
    cmake -S "$root" --preset release --log-level=WARNING -DRANKSCOPE_WERROR="$strict" >&2
    cmake --build "$root/build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(parallel_jobs)}" --target "$@" >&2
}

case ${1:-} in
-h | --help)
    usage
    ;;
test)
    shift
    set_up install_test_packages all
    exec ctest --test-dir "$root/build" --output-on-failure --no-tests=error --parallel "$(parallel_jobs)" \
        --label-exclude browser "$@"
    ;;
*)
    if [[ $# -gt 0 && $1 != -* && ! -e $1 ]]; then
        echo "quickstart.sh: $1 does not exist: expected a run's folder or file, \"test\", or nothing for the demo" >&2
        exit 2
    fi
    set_up install_build_packages rankscope rankscope-viewer
    (($# > 0)) || set -- "$root/build/share/rankscope/demo/showcase"
    exec "$root/build/bin/rankscope" "$@"
    ;;
esac
