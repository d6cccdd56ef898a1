#!/usr/bin/env python3
"""Shows how irxc's own time and memory grow for ten times the input. docs/performance.md has the figures."""

import argparse
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path


def operations(count: int) -> Iterator[str]:
    yield "double f(const double *x, int n) { double v0 = x[0], v1 = x[1], v2 = x[2];"
    for step in range(count // 4):
        yield f"v{step % 3} = v{(step + 1) % 3} * x[{step % 50}] + v{(step + 2) % 3} * 0.{step % 7 + 1};"
    yield "return v0 + v1 + v2; }"


def branches(count: int) -> Iterator[str]:
    yield "double f(const double *x, int n) { double v = x[0];"
    for step in range(count):
        yield f"if (v > x[{step % 50}]) v = sin(v) * x[{step % 31}]; else v = v * v + x[{step % 17}];"
    yield "return v; }"


def functions(count: int) -> Iterator[str]:
    for number in range(count):
        yield f"double g{number}(const double *x, double v, int n) {{ double t[4] = {{v, x[0], x[1], {number}}};"
        yield f"return t[n & 3] * sin(v) + x[{number % 9}] * v; }}"
    yield "double f(const double *x, int n) { double sum = 0;"
    yield from (f"sum += g{number}(x, x[{number % 20}], n);" for number in range(count))
    yield "return sum; }"


SHAPES: dict[Callable[[int], Iterator[str]], int] = {operations: 10_000, branches: 1_000, functions: 200}


def measure(irxc: Path, lines: Iterator[str]) -> tuple[float, float]:
    """Processor seconds and peak MiB, clang's included."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "f.c").write_text("\n".join(["#include <math.h>", *lines, ""]))
        with subprocess.Popen([irxc, "f.c", "--grad", "f", "--wrt", "x", "-o", "f.o"], cwd=folder) as process:
            _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"irxc ended with status {os.waitstatus_to_exitcode(status)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def least_of(runs: int, irxc: Path, shape: Callable[[int], Iterator[str]], count: int) -> str:
    """Other work on the machine only ever adds time."""
    seconds, mib = min(measure(irxc, shape(count)) for _ in range(runs))
    return f"{seconds:.1f} | {mib:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--irxc", type=Path, default="build/irxc")
    parser.add_argument("--runs", type=int, default=3, help="of each input; the fastest counts")
    options = parser.parse_args()
    print("| Input | Seconds | MiB | Ten times it: seconds | MiB |\n|---|--:|--:|--:|--:|")
    for shape, count in SHAPES.items():
        cells = [least_of(options.runs, options.irxc.resolve(), shape, n) for n in (count, 10 * count)]
        print(f"| {count:,} {shape.__name__} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
