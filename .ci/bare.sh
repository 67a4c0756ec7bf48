# shellcheck shell=bash
# For the legs that use rankscope as a newcomer would, in a Debian tree that holds apt and little else.
# shellcheck source=.ci/common.sh
source .ci/common.sh

install_packages xvfb xauth x11-utils
bare=$(debian_tree "$(debian_release)")
tree=$(mktemp -d --tmpdir="$RANKSCOPE_CI_CACHE")
trap 'rm -rf --one-file-system "$tree"' EXIT
cp -a "$bare/." "$tree"
chmod 755 "$tree"

install_in_tree() {
    in_tree "$tree" apt-get -qq update
    in_tree "$tree" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --yes --no-install-recommends "$@" >/dev/null
}

# shows_demo COMMAND...: it prints the demo's summary with no display, and opens the demo's window with one.
shows_demo() {
    local summary display
    summary=$(in_tree "$tree" "$@")
    grep 'stencil.c:15' <<<"$summary"

    display=$(mktemp --tmpdir="$tree")
    Xvfb -displayfd 3 -nolisten tcp -noreset 3>"$display" &
    server=$!
    trap 'kill "$server"; wait; rm -rf --one-file-system "$tree"' EXIT
    # shellcheck disable=SC2016 # The inner shell expands it.
    timeout 60 bash -c 'until [[ -s $0 ]]; do sleep 0.1; done' "$display"
    DISPLAY=:$(<"$display")
    export DISPLAY
    # The window ends with its X server.
    in_tree "$tree" env DISPLAY="$DISPLAY" timeout 90 "$@" &
    timeout 60 bash -c 'until xwininfo -root -tree | grep showcase; do sleep 0.5; done'
}
