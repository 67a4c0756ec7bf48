#!/usr/bin/env bash
# Prints what `rankscope record`, from PATH, adds to a rank: processor time for 200 starts, and memory among 32 ranks.
set -euo pipefail
run=$(mktemp -d)
trap 'rm -rf "$run"' EXIT

TIMEFORMAT='%R s elapsed, %U s user, %S s system'
echo "200 starts of /bin/true, alone and recorded:"
time for _ in {1..200}; do /bin/true; done
time for _ in {1..200}; do rankscope record -o "$run/starts" -- /bin/true; done

wrappers=()
for rank in {0..31}; do
    PMI_RANK=$rank rankscope record -o "$run/memory" -- sleep 60 &
    wrappers+=($!)
done
until [[ $(find "$run/memory" -name record.jsonl -size +0 2>/dev/null | wc -l) == 32 ]]; do sleep 0.2; done
for process in "${wrappers[@]}" $(pgrep --parent "$(IFS=, && echo "${wrappers[*]}")"); do
    cat "/proc/$process/smaps_rollup"
done | awk '/^(Pss|Rss):/ { sum[$1] += $2 } END { for (name in sum) print name, int(sum[name] / 32), "kB a rank" }'
kill "${wrappers[@]}"
wait
