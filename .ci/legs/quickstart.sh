#!/usr/bin/env bash
# The README's two commands, with warnings as errors. This is the one optimised build.
# shellcheck source=.ci/common.sh
source .ci/common.sh

packaging/quickstart.sh test
env -u DISPLAY -u WAYLAND_DISPLAY packaging/quickstart.sh | grep 'stencil.c:15'
