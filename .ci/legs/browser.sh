#!/usr/bin/env bash
# The HTML export in a real browser, which is too large a download for the quick start.
# shellcheck source=.ci/common.sh
source .ci/common.sh

install_packages chromium
run_tests build --label-regex browser
