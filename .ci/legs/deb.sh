#!/usr/bin/env bash
# Makes the .deb, installs it in a bare Debian tree, and uses both programs there.
# shellcheck source=.ci/bare.sh
source .ci/bare.sh

install_packages dpkg-dev file
cpack --config build/CPackConfig.cmake -B build/packages
cp build/packages/rankscope_*.deb "$tree/rankscope.deb"
install_in_tree /rankscope.deb
shows_demo rankscope /usr/share/rankscope/demo/showcase
