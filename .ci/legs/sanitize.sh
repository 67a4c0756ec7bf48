#!/usr/bin/env bash
# The core tests under ASan and UBSan, in a build with the viewer switched off.
# shellcheck source=.ci/common.sh
source .ci/common.sh

install_test_packages ccache
cmake --preset sanitize --log-level=WARNING --no-warn-unused-cli
cmake --build build-sanitize --target rankscope core_tests -- -k 0

if ldd build-sanitize/bin/rankscope | grep -E 'libQt6(Gui|Widgets)|libKF|libX11|libxcb|libE?GL|libfontconfig'; then
    echo "rankscope links the GUI libraries above" >&2
    exit 1
fi
build-sanitize/bin/rankscope summary resources/demo/showcase --no-cache | grep 'stencil.c:15'
UBSAN_OPTIONS=print_stacktrace=1 run_tests build-sanitize --label-regex '^core$'
