#!/usr/bin/env bash
# Builds and tests in a Debian 13 tree, where KSyntaxHighlighting is linked and the MPIs are newer.
# shellcheck source=.ci/common.sh
source .ci/common.sh

if [[ $(debian_release) != trixie ]]; then
    tree=$(debian_tree trixie)
    in_tree "$tree" bash .ci/legs/debian13.sh
    exit
fi

install_test_packages ccache
cmake --preset check -B build-debian13 --log-level=WARNING
cmake --build build-debian13 -- -k 0
ldd build-debian13/bin/rankscope-viewer | grep libKF6SyntaxHighlighting
run_tests build-debian13 --label-exclude browser
