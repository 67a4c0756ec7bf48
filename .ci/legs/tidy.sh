#!/usr/bin/env bash
# clang-tidy over every source and test, through the unity files of the quick start's build.
# shellcheck source=.ci/common.sh
source .ci/common.sh

install_packages clang-tidy-19 python3
python3 .ci/tidy.py build "$RANKSCOPE_CI_CACHE/tidy" "$CMAKE_BUILD_PARALLEL_LEVEL"
