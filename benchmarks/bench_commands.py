"""The first answer of each command in the README, from a new process, as a user meets it.

"Cold" is the first use after installing, when Numba has nothing in its cache; "warm" is any later
one. BLAS has its default threads. Another checkout, such as a release, may be the baseline: it runs
in turn with this one, and spells each command as its own README does.
"""

import compileall
import os
import re
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
CACHES = "cold", "warm"
BEYOND_THE_README = "pokerphysics simulate --players 500 --runs 20\npokerphysics evolve\n"


def report(against: Path | None, cpu_time: bool, repeats: int, only: list[str] | None) -> None:
    """Print the best times of each command, or of those named in `only`."""
    clock = children_time if cpu_time else time.perf_counter
    checkouts = [CHECKOUT, against] if against else [CHECKOUT]
    print("\nSeconds to the first answer" + f", here and in {against}" * bool(against))
    columns = [f"{cache:>10}" + f"{'there':>8}{'ratio':>7}" * bool(against) for cache in CACHES]
    print(f"  {'':12}{''.join(columns)}")
    with tempfile.TemporaryDirectory() as scratch:
        folders = [install(checkout, Path(scratch, str(i))) for i, checkout in enumerate(checkouts)]
        for name in only or commands(CHECKOUT):
            lines = [(commands(CHECKOUT) | commands(checkout))[name] for checkout in checkouts]
            rounds = [
                [cold_and_warm(line, at, clock) for line, at in zip(lines, folders, strict=True)]
                for _ in range(repeats)
            ]
            row = ""
            for cache in range(len(CACHES)):
                ours, *theirs = (
                    min(t[cache] for t in times) for times in zip(*rounds, strict=True)
                )
                row += f"{ours:10.2f}" + "".join(f"{t:8.2f}{t / ours:7.2f}" for t in theirs)
            print(f"  {name:12}{row}", flush=True)


def commands(checkout: Path) -> dict[str, list[str]]:
    """The arguments of each command, by its name."""
    text = (checkout / "README.md").read_text("utf-8") + BEYOND_THE_README
    lines = [
        shlex.split(line, comments=True) for line in re.findall("(?m)^pokerphysics (.*)", text)
    ]
    return {line[0]: line for line in lines}


def install(checkout: Path, folder: Path) -> Path:
    """Copy the package into a folder and compile its bytecode, as pip would."""
    shutil.copytree(
        checkout / "pokerphysics", folder / "pokerphysics", ignore=lambda *_: ["__pycache__"]
    )
    compileall.compile_dir(folder, quiet=1)
    return folder


def cold_and_warm(arguments: list[str], folder: Path, clock: Callable[[], float]) -> list[float]:
    times = []
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "NUMBA_CACHE_DIR": cache}
        environment.pop("OPENBLAS_NUM_THREADS", None)
        for _ in CACHES:
            start = clock()
            command = [sys.executable, "-m", "pokerphysics", *arguments]
            done = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
            times.append(clock() - start)
            if done.returncode:
                sys.exit(f"pokerphysics {shlex.join(arguments)} failed: {done.stderr.decode()}")
    return times


def children_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
