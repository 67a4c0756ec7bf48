#!/usr/bin/env python3
"""Times rankscope beside the pipelines that it replaces, and holds the ratios against the targets.

The runs take 10 GB in FOLDER and are kept for the next time. Exits with 1 if a target is missed.
"""

import argparse
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import runs

MB = 1_000_000
RANKS = 16_384
MANY_RANKS = 131_072
XML_PIPELINE = "grep -rh '<kind>' {run} | sort | uniq -c"
TEXT_PIPELINE = "grep -E '== +(at|by) ' {run}/job.out | cut -d: -f3- | sort | uniq -c"
READ_BYTES = "find {run}/ -type f -exec cat {{}} + >/dev/null"
SUMMARY = "{program} summary {run} --no-cache"


@dataclass
class Cost:
    seconds: float
    memory: int
    output: str


class Benchmark:
    def __init__(self, program: Path, folder: Path, rounds: int, scratch: Path) -> None:
        self.program = program
        self.folder = folder
        self.rounds = rounds
        self.scratch = scratch
        self.missed = 0

    def run_of(self, write: Callable[[Path, int], None], size: int) -> Path:
        run = self.folder / f"{write.__name__.removeprefix('write_')}_{size}"
        if not run.exists():
            unfinished = run.with_suffix(".unfinished")
            unfinished.mkdir(parents=True, exist_ok=True)
            write(unfinished, size)
            unfinished.rename(run)
            os.sync()  # Writing back would compete with what is timed.
        return run

    def once(self, command: str, run: Path) -> Cost:
        line = command.format(program=shlex.quote(str(self.program)), run=shlex.quote(str(run)))
        environment = os.environ | {"LC_ALL": "C", "XDG_CACHE_HOME": str(self.scratch)}
        memory = self.scratch / "memory"
        start = time.perf_counter()
        done = subprocess.run(
            ["time", "-f", "%M", "-o", str(memory), "sh", "-c", line],
            env=environment, stdout=subprocess.PIPE, text=True, check=True,
        )
        return Cost(time.perf_counter() - start, int(memory.read_text()) * 1024, done.stdout)

    def in_turns(self, *work: tuple[str, Path]) -> list[Cost]:
        """The median time and highest memory of each, after one round that warms the page cache."""
        rounds = [[self.once(command, run) for command, run in work] for _ in range(self.rounds + 1)][1:]
        return [
            Cost(statistics.median(cost.seconds for cost in costs), max(cost.memory for cost in costs), costs[0].output)
            for costs in zip(*rounds)
        ]

    def hold(self, name: str, value: float, most: float, unit: str = "") -> None:
        self.missed += value > most
        print(f"  {name:<46}{value:>9.3g}{unit:<3}  at most {most:.3g}{unit}{'  MISSED' if value > most else ''}")

    def against_pipeline(self, run: Path, pipeline: str, most: float, most_cached: float) -> None:
        size = sum(path.stat().st_size for path in run.iterdir())
        ours, cached, theirs, cat = self.in_turns(
            (SUMMARY, run), ("{program} summary {run}", run), (pipeline, run), (READ_BYTES, run)
        )
        print(f"{run.name}, {size / MB:.0f} MB: rankscope {ours.seconds:.2f} s, cached {cached.seconds:.2f} s, "
              f"pipeline {theirs.seconds:.2f} s, cat {cat.seconds:.2f} s ({ours.seconds / cat.seconds:.1f} times cat)")
        self.hold("time over the pipeline's", ours.seconds / theirs.seconds, most)
        self.hold("cached time over the pipeline's", cached.seconds / theirs.seconds, most_cached)
        self.hold("memory", ours.memory / MB, 200, " MB")
        index = self.scratch / "job.rankscope"
        self.once("{program} index {run} -o " + shlex.quote(str(index)) + " 2>&1", run)
        self.hold("the index's size over the logs'", index.stat().st_size / size, 1 / 20)

    def growth(self, write: Callable[[Path, int], None], size: int) -> Cost:
        small, large = self.in_turns((SUMMARY, self.run_of(write, size // 10)), (SUMMARY, self.run_of(write, size)))
        print(f"{self.run_of(write, size).name}: {large.seconds:.2f} s, {large.memory / MB:.0f} MB")
        self.hold("time over that of a tenth of the input", large.seconds / small.seconds, 12)
        self.hold("memory over that of a tenth of the input", large.memory / small.memory, 10)
        return large

    def many_ranks(self, write: Callable[[Path, int], None]) -> None:
        cost = self.growth(write, MANY_RANKS)
        self.hold("memory", cost.memory / MB, 1000, " MB")
        if not cost.output.startswith(f"Rank {runs.culprit_of(MANY_RANKS)} crashed"):
            self.missed += 1
            print(f"  MISSED the rank that crashed: {cost.output.splitlines()[0]}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the release build's folder")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--quick", action="store_true", help=f"only the runs of {RANKS:,} ranks, which take 1 GB")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        program = arguments.build.resolve() / "bin/rankscope"
        bench = Benchmark(program, arguments.folder, arguments.rounds, Path(scratch))
        bench.against_pipeline(bench.run_of(runs.write_xml_files, RANKS), XML_PIPELINE, 1, 1 / 3)
        bench.against_pipeline(bench.run_of(runs.write_labelled_file, RANKS), TEXT_PIPELINE, 1 / 3, 1 / 3)
        if not arguments.quick:
            bench.many_ranks(runs.write_xml_files)
            bench.many_ranks(runs.write_labelled_file)
            bench.growth(runs.write_distinct_issues, 50_000)
            bench.growth(runs.write_one_busy_rank, 1_000_000)
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
