"""Runs identities.c on each C or C++ program of test/programs that is named, and prints a verdict for each."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path


def verdict(program: Path, work: str) -> str:
    header = dict(re.findall(r"^// (at|again|flags|links): (.*)$", program.read_text(), re.MULTILINE))
    # A program that keeps state has another value at each of the calls that are compared.
    if "at" not in header or "again" in header:
        return "skipped"
    point = header["at"].split()
    hessian = f"--hessian f --wrt 0 --len 0={len(point)}"
    requests = f"--grad f --wrt 0 --jvp f --wrt 0 --width 2 {hessian} {hessian} --sparse --name sparse"
    steps: list[list[str | Path]] = [
        ["irxc", program, *requests.split(), "-o", "f.o", "--no-stages", "--", *header.get("flags", "").split()],
        ["clang++-22", "driver.o", "f.o", *header.get("links", "").split()],
        ["./a.out", *point],
    ]
    for step in steps:
        ended = subprocess.run(step, cwd=work, capture_output=True, text=True, check=False)
        if ended.returncode != 0:
            kind = "refused" if step[0] == "irxc" and ended.returncode == 1 else "WRONG"
            return f"{kind}: {(ended.stdout + ended.stderr).split('error: ', 1)[-1].splitlines()[:1]}"
    return "right"


with tempfile.TemporaryDirectory() as folder:
    subprocess.run(
        ["clang-22", "-c", Path(__file__).resolve().with_suffix(".c"), "-o", "driver.o"], cwd=folder, check=True
    )
    for name in sys.argv[1:]:
        print(Path(name).name, verdict(Path(name).resolve(), folder), flush=True)
