#!/usr/bin/env bash
# Takes the pictures of docs/tour.md again, from the real window on a display of its own.
# usage: docs/images/take-pictures.sh [BUILD_FOLDER]
# It needs xvfb, openbox, xdotool and imagemagick. The runs are copied to a new folder, /tmp/heat, whose name shows.
set -euo pipefail

images=$(cd "$(dirname "$0")" && pwd)
project=$images/../..
viewer=$(realpath "${1:-$project/build}")/bin/rankscope-viewer
stage=/tmp/heat
width=1366
height=768

mkdir "$stage"
started=()
finish() {
    kill "${started[@]}" 2>/dev/null || true
    rm -rf "$stage"
}
trap finish EXIT

export LANG=C.UTF-8 XDG_RUNTIME_DIR=$stage/home
export XDG_CONFIG_HOME=$stage/home/config XDG_CACHE_HOME=$stage/home/cache XDG_DATA_HOME=$stage/home/data
mkdir -m 700 "$stage/home"
cp -r "$project/tests/data/sources/heat/src" "$stage/src"
for run in showcase deadlock-gdb; do
    cp -r "$project/tests/data/runs/$run/run" "$stage/$run"
done

# 4,096 ranks from the showcase's eight: rank 2561 has the log of the one that crashed.
mkdir "$stage/4096-ranks"
bystanders=(0 1 2 3 4 6 7)
for rank in $(seq 0 4095); do
    original=$((rank == 2561 ? 5 : bystanders[rank * 7 / 4096]))
    sed "s|<value>$original</value>|<value>$rank</value>|; s|<pid>[0-9]*<|<pid>$((10000 + rank))<|" \
        "$stage/showcase/memcheck.$original.xml" >"$stage/4096-ranks/memcheck.$rank.xml"
done

mkfifo "$stage/home/display"
Xvfb -displayfd 3 -screen 0 "${width}x${height}x24" -nolisten tcp 3>"$stage/home/display" 2>/dev/null &
started+=($!)
read -r number <"$stage/home/display"
export DISPLAY=:$number
cat >"$stage/home/openbox.xml" <<'END'
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <applications><application type="normal"><decor>no</decor><maximized>yes</maximized></application></applications>
</openbox_config>
END
openbox --config-file "$stage/home/openbox.xml" 2>/dev/null &
started+=($!)
sleep 2

# picture NAME RUN light|dark [KEY...]
picture() {
    local name=$1 run=$2 scheme=1
    [[ $3 == dark ]] && scheme=2
    shift 3
    mkdir -p "$XDG_CONFIG_HOME/rankscope"
    printf '[General]\ncolourScheme=%s\n' "$scheme" >"$XDG_CONFIG_HOME/rankscope/viewer.conf"
    "$viewer" "$stage/$run" --source-root "$stage/src" &
    local window=$!
    started+=("$window")
    timeout 120 xdotool search --sync --name "^$run " >/dev/null
    xdotool mousemove 700 10
    sleep 2
    for key in "$@"; do
        xdotool key "$key"
        sleep 0.5
    done
    sleep 2
    import -window root png:- | convert - -strip +dither -colors 255 "$images/$name.png"
    kill "$window"
    wait "$window" || true
    unset 'started[-1]'
}

picture showcase showcase light
picture stack showcase dark j j
picture hang deadlock-gdb light alt+2
picture many-ranks 4096-ranks light alt+4
picture classes 4096-ranks dark ctrl+m alt+5
