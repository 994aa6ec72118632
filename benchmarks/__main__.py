"""Run each ``bench_*`` module's ``comparisons(scale)``, at the usual size and at ten times it.

``commands`` is the exception: it times whole processes, and has options of its own.
"""

import argparse
import importlib
import os
from pathlib import Path

from benchmarks import bench_commands
from benchmarks.harness import Comparison, measure

NAMES = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)


def show(comparison: Comparison, cpu_time: bool) -> None:
    print(f"\n{comparison.title}")
    print(f"  {'':44}{'seconds':>10}{'ratio':>9}{'error':>10}{'peak MB':>9}")
    baseline = None
    for contender in comparison.contenders:
        result = measure(contender, cpu_time=cpu_time)
        baseline = baseline or result.seconds
        error = "" if result.error is None else f"{result.error:.1e}"
        print(
            f"  {contender.name:44}{result.seconds:10.4g}{baseline / result.seconds:9.2f}"
            f"{error:>10}{result.megabytes:9.0f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(NAMES)}; default all")
    parser.add_argument("--scale", type=int, choices=(1, 10), help="run only this size")
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is not idle")
    commands = parser.add_argument_group("for commands")
    commands.add_argument("--against", type=Path, metavar="CHECKOUT", help="the baseline")
    commands.add_argument("--repeats", type=int, default=3, help="to take the best of; default 3")
    known = bench_commands.commands(bench_commands.CHECKOUT)
    commands.add_argument("--only", nargs="+", choices=known, help="time only these")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"no benchmark is called {unknown.pop()}")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # a contender gets one core unless it asks for more
    for name in arguments.names or NAMES:
        if name == "commands":
            bench_commands.report(
                arguments.against, arguments.cpu_time, arguments.repeats, arguments.only
            )
            continue
        module = importlib.import_module(f"benchmarks.bench_{name}")
        for scale in [arguments.scale] if arguments.scale else [1, 10]:
            for comparison in module.comparisons(scale):
                show(comparison, arguments.cpu_time)


if __name__ == "__main__":
    main()
