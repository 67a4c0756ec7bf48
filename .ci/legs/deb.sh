#!/usr/bin/env bash
# Makes the .deb, installs it in a bare Debian tree, and uses both programs there.
# shellcheck source=.ci/common.sh
source .ci/common.sh

install_packages dpkg-dev file xvfb xauth x11-utils
cpack --config build/CPackConfig.cmake -B build/packages

bare=$(debian_tree "$(debian_release)")
tree=$(mktemp -d --tmpdir="$RANKSCOPE_CI_CACHE")
trap 'rm -rf --one-file-system "$tree"' EXIT
cp -a "$bare/." "$tree"
cp build/packages/rankscope_*.deb "$tree/rankscope.deb"
in_tree "$tree" bash -c 'apt-get -qq update &&
    DEBIAN_FRONTEND=noninteractive apt-get -qq install --yes --no-install-recommends /rankscope.deb >/dev/null'

demo=/usr/share/rankscope/demo/showcase
in_tree "$tree" rankscope summary "$demo" | grep 'stencil.c:15'

display=$(mktemp --tmpdir="$tree")
Xvfb -displayfd 3 -nolisten tcp -noreset 3>"$display" &
server=$!
trap 'kill "$server"; wait; rm -rf --one-file-system "$tree"' EXIT
# shellcheck disable=SC2016 # The inner shell expands it.
timeout 60 bash -c 'until [[ -s $0 ]]; do sleep 0.1; done' "$display"
DISPLAY=:$(<"$display")
export DISPLAY
# The window ends with its X server.
in_tree "$tree" env DISPLAY="$DISPLAY" timeout 90 rankscope "$demo" &
timeout 60 bash -c 'until xwininfo -root -tree | grep showcase; do sleep 0.5; done'
