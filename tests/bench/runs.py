"""Writes the large runs that the benchmark reads. The same call gives the same bytes."""

import itertools
import random
import re
from collections.abc import Iterator
from pathlib import Path

CASES = Path(__file__).resolve().parent.parent / "data" / "runs"
RANKS_ON_NODE = 128
ADDRESS_SLOTS = 16


class RankLog:
    """One recorded rank's log, to be written again as any rank with a pid, load addresses and sizes of its own."""

    def __init__(self, text: str) -> None:
        self.crashed = "SIGSEGV" in text
        text = text.replace("%", "%%")
        text = re.sub(r"(<pid>|==)\d+(</pid>|==)", r"\1%(pid)d\2", text)
        text = re.sub(r"<value>\d+<", "<value>%(rank)d<", text)
        text = re.sub(r"block of size ([\d,]+)", lambda size: f"block of size %(size{len(size[1]) % 4})s", text)
        # A page moves as a whole, so an address keeps its last three digits.
        self.form = re.sub(
            r"(0x[0-9A-Fa-f]+)([0-9A-Fa-f]{2})([0-9A-Fa-f]{3})\b",
            lambda address: f"{address[1]}%(page{int(address[2], 16) % ADDRESS_SLOTS})02X{address[3]}",
            text,
        )

    def written_by(self, rank: int) -> str:
        chance = random.Random(rank)
        values: dict[str, object] = {"rank": rank, "pid": 3000 + rank % RANKS_ON_NODE + chance.randrange(8) * 500}
        values |= {f"page{slot}": chance.getrandbits(8) for slot in range(ADDRESS_SLOTS)}
        values |= {f"size{slot}": format(chance.randrange(8, 32768, 8), ",") for slot in range(4)}
        return self.form % values


def culprit_of(ranks: int) -> int:
    return ranks * 2 // 3


def logs_of(case: str, ranks: int) -> Iterator[str]:
    recorded = [RankLog(path.read_text()) for path in sorted((CASES / case / "run").glob("memcheck.*"))]
    (crash,) = (log for log in recorded if log.crashed)
    bystanders = itertools.cycle(log for log in recorded if not log.crashed)
    for rank in range(ranks):
        yield (crash if rank == culprit_of(ranks) else next(bystanders)).written_by(rank)


def write_xml_files(folder: Path, ranks: int) -> None:
    for rank, log in enumerate(logs_of("showcase", ranks)):
        (folder / f"memcheck.{rank}.xml").write_text(log)


def write_labelled_file(folder: Path, ranks: int) -> None:
    """As `srun --label` writes it, with each node's ranks taking turns line by line."""
    logs = enumerate(logs_of("showcase-text", ranks))
    digits = len(str(ranks - 1))
    with (folder / "job.out").open("w") as job:
        while node := list(itertools.islice(logs, RANKS_ON_NODE)):
            labelled = [[f"{rank:>{digits}}: " + line for line in log.splitlines(keepends=True)] for rank, log in node]
            job.writelines(filter(None, itertools.chain.from_iterable(itertools.zip_longest(*labelled))))


def invalid_read(pid: int, place: int, address: int) -> str:
    frame = f"kernel_{place // 50} (kernel_{place // 500}.c:{place % 500 + 1})"
    return (
        f"=={pid}== Invalid read of size 8\n"
        f"=={pid}==    at 0x{0x110000 + place * 16:X}: {frame}\n"
        f"=={pid}==    by 0x10A4E6: solve (main.c:22)\n"
        f"=={pid}==    by 0x10A688: main (main.c:50)\n"
        f"=={pid}==  Address 0x{address:x} is 0 bytes after a block of size 512 alloc'd\n"
        f"=={pid}==    at 0x48417B4: malloc (vg_replace_malloc.c:381)\n"
        f"=={pid}==    by 0x10A600: main (main.c:41)\n"
        f"=={pid}== \n"
    )


def write_distinct_issues(folder: Path, issues: int) -> None:
    ranks = 50
    for rank in range(ranks):
        reports = (invalid_read(4000 + rank, place, 0x4A00000 + place * 8) for place in range(rank, issues, ranks))
        (folder / f"memcheck.{rank}.log").write_text("".join(reports))


def write_one_busy_rank(folder: Path, reports: int) -> None:
    with (folder / "memcheck.rank0.log").open("w") as log:
        log.writelines(invalid_read(4000, report % 20, 0x4A00000 + report * 8) for report in range(reports))
