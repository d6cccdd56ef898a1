#!/usr/bin/env python3
"""Times the refusal of files that are past a limit. docs/performance.md has the figures."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WRITER = Path(__file__).resolve().parent.parent / "lit/driver/Inputs/past_limits.py"
YAML_BYTES = 2 << 20
TOO_DEEP = "- " * 70 + "a\n"
MATRIX = f"  matrix: {{a: {list(range(300))}, b: {list(range(300))}}}\n"
ALIASES = "- &a [" + "a, " * 1000 + "]\n" + "- *a\n" * 1000

# The slowest refusals: what comes first, what fills a YAML file of the largest size, and what comes last.
LATE_FAULTS = {
    "deep-maps": ("jobs:\n", "- a: b\n", TOO_DEEP),
    "deep-words": ("jobs:\n", "- a\n", TOO_DEEP),
    "deep-nulls": ("jobs:\n", "-\n", TOO_DEEP),
    "deep-lists": ("jobs:\n", "- " * 30 + "a\n", TOO_DEEP),
    "aliases": ("jobs:\n", "- a: b\n", ALIASES),
    "many": ("defaults: {input: a.c, output: a.o}\njobs:\n", "- timeout: 1\n", ""),
    "commands": ("jobs:\n- input: a.c\n  output: a.o\n  flags:\n", "  - a\n", MATRIX),
}


def write_inputs(folder: Path) -> None:
    subprocess.run([sys.executable, WRITER], cwd=folder, check=True)
    for name, (first, filling, last) in LATE_FAULTS.items():
        start = "version: 1\n" + first
        count = (YAML_BYTES - len(start) - len(last)) // len(filling)
        (folder / f"jobs-late-{name}.yaml").write_text(start + filling * count + last)


def measure(irxc: Path, file: Path) -> tuple[float, float]:
    """Elapsed seconds and peak MiB."""
    arguments = ["batch", file.name] if file.suffix == ".yaml" else [file.name, "-o", "a.o"]
    start = time.monotonic()
    with subprocess.Popen([irxc, *arguments], cwd=file.parent, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        message = process.stderr.read()
        _, _, usage = os.wait4(process.pid, 0)
    if "the limit of" not in message:
        raise SystemExit(f"{file.name} was not refused at a limit: {message}")
    return time.monotonic() - start, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--irxc", type=Path, default="build/irxc")
    parser.add_argument("--runs", type=int, default=10, help="of each file")
    options = parser.parse_args()
    print("| File | Seconds: median | Most | MiB |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder))
        for file in sorted([*Path(folder).glob("file-*"), *Path(folder).glob("jobs-*")]):
            seconds, mib = zip(*(measure(options.irxc.resolve(), file) for _ in range(options.runs)), strict=True)
            print(
                f"| {file.name} | {statistics.median(seconds):.2f} | {max(seconds):.2f} | {max(mib):.0f} |", flush=True
            )


if __name__ == "__main__":
    main()
