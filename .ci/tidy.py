"""tidy.py BUILD CACHE JOBS: runs clang-tidy on each file of a finished Ninja build.

A file that passed is remembered by the content of everything it includes, wherever the checkout lies.
"""

import functools
import hashlib
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The build's flags are GCC's, and GCC has checked its warnings.
TIDY = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", "--extra-arg=-w"]


def digest(content: bytes) -> str:
    return hashlib.sha256(content.replace(bytes(ROOT), b"")).hexdigest()


@functools.cache
def file_digest(path: Path) -> str:
    return digest(path.read_bytes())


def inputs_by_source(build: Path) -> dict[Path, list[Path]]:
    """Ninja lists an object's inputs under it, its source first."""
    listing = subprocess.check_output(["ninja", "-C", build, "-t", "deps"], text=True)
    lists = [[(build / line.strip()).resolve() for line in block.splitlines()[1:]] for block in listing.split("\n\n")]
    return {inputs[0]: inputs for inputs in lists if inputs}


def passes(source: Path, build: Path, mark: Path) -> bool:
    if mark.exists():
        return True
    result = subprocess.run([*TIDY, f"-p={build}", source], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
        return False
    mark.touch()
    return True


def main(build: Path, cache: Path, jobs: int) -> int:
    cache.mkdir(parents=True, exist_ok=True)
    settings = subprocess.check_output([*TIDY, "--version"]) + (ROOT / ".clang-tidy").read_bytes()
    inputs = inputs_by_source(build)
    marks: dict[Path, Path] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        # A target that is not built by default has no list of inputs, and is linted every time.
        included = inputs.get(source, [source])
        if all(path.is_relative_to(build) or not path.is_relative_to(ROOT) for path in included) and source in inputs:
            continue  # All of it is Qt's generated code.
        key = digest(settings + entry["command"].encode() + "".join(map(file_digest, included)).encode())
        marks[source] = cache / key
        if source not in inputs:
            marks[source].unlink(missing_ok=True)
    with ThreadPoolExecutor(jobs) as pool:
        results = list(pool.map(lambda source: passes(source, build, marks[source]), marks))
    print(f"clang-tidy: {results.count(True)} of {len(results)} files are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]), int(sys.argv[3])))
