#!/usr/bin/env bash
# The quick start in a bare Debian tree, from a clone of the last commit, by a user who has sudo.
# shellcheck source=.ci/bare.sh
source .ci/bare.sh

install_in_tree git sudo
git clone --quiet --bare --no-hardlinks . "$tree/srv/rankscope.git"
in_tree "$tree" sh -ec 'useradd --create-home newcomer
    chown -R newcomer /srv/rankscope.git
    echo "newcomer ALL=NOPASSWD: ALL" >/etc/sudoers.d/newcomer'
as_newcomer=(setpriv --reuid=newcomer --regid=newcomer --init-groups env --chdir=/home/newcomer HOME=/home/newcomer)
in_tree "$tree" "${as_newcomer[@]}" git clone --quiet file:///srv/rankscope.git
shows_demo "${as_newcomer[@]}" rankscope/packaging/quickstart.sh
