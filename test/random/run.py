#!/usr/bin/env python3
"""Checks irxc's derivatives of random programs against the same programs compiled on dual numbers.

A seed decides a program, its language, and the settings that it is compiled with: the requests, the pipeline, the
target and the source compiler's flags.
With --keep, each failure is saved with its command, and shrunk if it is no refusal. Once mended, it
goes into found/, which CI runs.
"""

import argparse
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from generate import Program
from tree import shrink

HERE = Path(__file__).resolve().parent
NOTHING_CHECKED = 3
VALUE_DIFFERS = re.compile(r": (the result|the sum of the globals|an element of y) is ")
PASSING = ("right", "unusable")
# A program is invalid if the oracle does not compile, and unusable if it overflows or takes too long at every point.
VERDICTS = (*PASSING, "WRONG", "crashed", "refused", "invalid")
ORACLE = ["clang++-22", "-std=c++20", "-w", "-ffp-contract=off", "-c", f"-I{HERE}"]

OPTIMIZED_IR = "-O3 -g -c -emit-llvm"
LEVELS = {"-O0": 3, "-O1": 1, "-O2": 5, "-O3 -ffast-math": 1, OPTIMIZED_IR: 3}
BOTH_WAYS = "f --wrt x,y,a --of return,y"
REQUESTS = {
    "first": f"--vjp {BOTH_WAYS} --jvp {BOTH_WAYS}",
    "grad": "--grad f --wrt x --len y=n",
    "hvp": "--hvp f --wrt x --len y=n",
    "jacobian": "--jacobian f --wrt x --of return,y --len x=n --len y=n",
    "sparse": "--jacobian f --wrt x --of return,y --len x=n --len y=n --sparse --name f_sparse",
    "hessian": "--hessian f --wrt x --len x=n --len y=n",
    "wide_vjp": f"--vjp {BOTH_WAYS} --width 4 --name f_wide_vjp",
    "wide_jvp": f"--jvp {BOTH_WAYS} --width 4 --name f_wide_jvp",
    "none": "",
}
# Those of configs/ have no text.
PIPELINES = {
    "default": "",
    "save-everything": "",
    "strict": "",
    "fast": "",
    "small-tape": "parse, detuple, activity, differentiate: {tape-budget: 64}, fp-canonicalize, emit-x86",
    "unsimplified": "parse, detuple, simplify: off, activity, differentiate, fp-canonicalize, emit-x86",
}


@dataclass(frozen=True)
class Settings:
    language: str
    request: str
    pipeline: str
    target: str
    level: str

    def program(self, seed: int) -> Program:
        # After `if (a == 2)` LLVM's optimizer puts 2 for a, and the derivative is lost before irxc sees it.
        without = {"equalities"} if self.level == OPTIMIZED_IR else set()
        # Only `simplify` joins the bytes of a copy, and only while they are in a loop.
        if self.level == OPTIMIZED_IR or self.pipeline == "unsimplified":
            without.add("bytes")
        # A matrix takes several runs, so irxc refuses writes to globals (records hold one) and calls through pointers.
        if self.request in ("jacobian", "sparse", "hessian"):
            without |= {"globals", "records", "indirect", "+classes", "+closures"}
        return Program(seed, self.language, without)

    def commands(self, irxc: str, stem: str, may_contract: bool = True) -> list[list[str]]:
        pipeline = self.pipeline + ".yaml" * bool(PIPELINES[self.pipeline])
        options = ["--no-stages", "-o", f"{stem}.o", *REQUESTS[self.request].split(), "--pipeline", pipeline]
        # A fused multiply-add would not give the oracle's bits.
        flags = [*self.level.split(), "-w", *["-ffp-contract=off"] * (self.target == "native" or not may_contract)]
        source = f"{stem}.{self.language}"
        if self.level == OPTIMIZED_IR:
            return [["clang-22", source, *flags, f"-march={self.target}"], [irxc, f"{stem}.bc", *options]]
        return [[irxc, source, *options, "--target", self.target, "--", *flags]]


def overridden(choices: dict[str, str], options: argparse.Namespace) -> Settings:
    return Settings(**{name: getattr(options, name, None) or choice for name, choice in choices.items()})


def settings_of(seed: int, options: argparse.Namespace) -> Settings:
    choose = random.Random(f"settings {seed}").choices
    drawn = {
        "language": choose(["c", "cpp"], [9, 1]),
        "request": choose(list(REQUESTS), [13, 7, 2, 1, 1, 1, 1, 1, 1]),
        "pipeline": choose(list(PIPELINES), [12, 2, 1, 1, 4, 1]),
        "target": choose(["x86-64", "native"]),
        "level": choose(list(LEVELS), list(LEVELS.values())),
    }
    return overridden({name: choice for name, (choice,) in drawn.items()}, options)


def run(command: Sequence[object], cwd: Path) -> subprocess.CompletedProcess[str]:
    words = [str(word) for word in command]
    return subprocess.run(words, cwd=cwd, capture_output=True, errors="replace", timeout=300, check=False)


def oracle_source(text: str) -> str:
    includes = "".join(re.findall(r"^#include.*\n", text, re.MULTILINE)).replace("#include <math.h>\n", "")
    body = re.sub(r"^#include.*", "", text, flags=re.MULTILINE).replace("double", "Dual").replace("float", "NarrowDual")
    return f'{includes}#include "dual.h"\nnamespace oracle {{{body}}}\n'


def subject_source(text: str, language: str) -> str:
    return text if language == "c" else re.sub(r"^\w+ (f|reset|state)\(", r'extern "C" \g<0>', text, flags=re.MULTILINE)


def write_pipeline(settings: Settings, folder: Path) -> None:
    if stages := PIPELINES[settings.pipeline]:
        (folder / f"{settings.pipeline}.yaml").write_text(f"version: 1\nstages: [{stages}]\n")


class Judge:
    def __init__(self, irxc: Path, support: Path) -> None:
        self.irxc = irxc
        self.objects = [support / "dual.o", support / "check.o"]
        run([*ORACLE, "-O1", HERE / "dual.cpp", HERE / "check.cpp"], support).check_returncode()

    def __call__(self, text: str, settings: Settings) -> tuple[str, str]:
        with tempfile.TemporaryDirectory() as folder:
            try:
                return self.attempt(text, settings, Path(folder))
            except subprocess.TimeoutExpired as expired:
                return "crashed", f"{Path(expired.cmd[0]).name} did not end"

    def attempt(self, text: str, settings: Settings, work: Path, may_contract: bool = True) -> tuple[str, str]:
        (work / "oracle.cpp").write_text(oracle_source(text))
        if (built := run([*ORACLE, "oracle.cpp"], work)).returncode:
            return "invalid", built.stderr
        (work / f"program.{settings.language}").write_text(subject_source(text, settings.language))
        write_pipeline(settings, work)
        for command in settings.commands(str(self.irxc), "program", may_contract):
            if (made := run(command, work)).returncode:
                return "refused" if made.returncode == 1 else "crashed", made.stderr
        # check.cpp takes the generated functions as weak symbols, and would pass over one that is missing.
        kinds = {"first": ["vjp", "jvp"], "none": []}.get(settings.request, [settings.request])
        needed = [f"-Wl,--defsym=has_{kind}=f_{kind}" for kind in kinds]
        objects = ["program.o", "oracle.o", *self.objects]
        linked = run(["clang++-22", "-fuse-ld=lld-22", *needed, *objects, "-lmvec"], work)
        if linked.returncode:
            return "crashed", linked.stderr
        precision = "relaxed" if "fast-math" in settings.level else "exact"
        check = ["prlimit", f"--stack={2**30}", f"--as={2**32}:", "./a.out"]
        checked = run([*check, precision], work)
        # Clang's optimizer folds `a * b + c` of constants with one rounding, before irxc sees the program.
        clang_folded = may_contract and settings.level == OPTIMIZED_IR
        if VALUE_DIFFERS.search(checked.stdout) and clang_folded and run([*check, "relaxed"], work).returncode == 0:
            return self.attempt(text, settings, work, may_contract=False)
        verdicts = {0: "right", 1: "WRONG", NOTHING_CHECKED: "unusable"}
        return verdicts.get(checked.returncode, "crashed"), checked.stdout or f"status {checked.returncode} at run time"


def symptom(verdict: str, why: str) -> str:
    """What must stay the same while a failure shrinks."""
    if verdict == "WRONG":
        return verdict
    return verdict + re.sub(r"\d+|[%@]\S+|'.*?'", "", why.partition("\n")[0])


def keep(seed: int, program: Program, settings: Settings, judge: Judge, folder: Path) -> None:
    wanted = symptom(*judge(str(program), settings))
    # A refusal names its line already, and a run that only just took too long may pass this time.
    if wanted.startswith(("WRONG", "crashed")):
        shrink(program.trees(), program.__str__, lambda: symptom(*judge(str(program), settings)) == wanted)
    path = folder / f"{seed}.{settings.language}"
    command = " && ".join(map(shlex.join, settings.commands("irxc", path.stem)))
    comments = [
        "settings: " + ", ".join(vars(settings).values()),
        command,
        *judge(str(program), settings)[1].splitlines()[:3],
    ]
    text = re.sub(r"\n\n+", "\n", str(program))
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"// {line}\n" for line in comments) + text)
    write_pipeline(settings, folder)
    print(f"saved {path}", flush=True)


def load(path: Path, options: argparse.Namespace) -> tuple[str, Settings]:
    """A failure that `keep` saved."""
    text = path.read_text()
    saved = Settings(*text.partition("\n")[0].removeprefix("// settings: ").split(", "))
    return text, overridden(vars(saved), options)


def cases(text: str) -> list[int | Path]:
    if not (numbers := re.fullmatch(r"(\d+)(?:-(\d+))?", text)):
        return [*sorted(Path(text).glob("*.c*"))] if Path(text).is_dir() else [Path(text)]
    return list(range(int(numbers[1]), int(numbers[2] or numbers[1]) + 1))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "cases", nargs="+", type=cases, help="seeds, ranges such as 1-99, saved failures or their folder"
    )
    parser.add_argument("--irxc", type=Path, default="build/irxc")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="shrink failures and save them there")
    parser.add_argument("--show", action="store_true", help="only print the programs")
    parser.add_argument("--language", choices=["c", "cpp"], help="in place of the seed's")
    parser.add_argument("--request", choices=REQUESTS, help="in place of the seed's")
    parser.add_argument("--pipeline", choices=PIPELINES, help="in place of the seed's")
    parser.add_argument("--level", choices=LEVELS, help="in place of the seed's")
    parser.add_argument("-j", "--jobs", type=int, default=1)
    options = parser.parse_args()
    chosen = [case for some in options.cases for case in some]
    if options.show:
        print(*(settings_of(seed, options).program(seed) for seed in chosen if isinstance(seed, int)))
        return 0

    with tempfile.TemporaryDirectory() as support, ThreadPoolExecutor(options.jobs) as pool:
        judge = Judge(options.irxc.resolve(), Path(support))

        def report(case: int | Path, text: str, settings: Settings) -> str:
            verdict, why = judge(text, settings)
            if verdict not in PASSING:
                described = " ".join(vars(settings).values())
                print(f"{verdict}: {case} ({described}): {' '.join(why.split())[:240]}", flush=True)
            return verdict

        def check(case: int | Path) -> str:
            if isinstance(case, Path):
                return report(case, *load(case, options))
            settings = settings_of(case, options)
            program = settings.program(case)
            verdict = report(case, str(program), settings)
            if options.keep and verdict not in (*PASSING, "invalid"):
                keep(case, program, settings, judge, options.keep)
            return verdict

        counts = Counter(pool.map(check, chosen))
    print(", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS))
    return 0 if counts["right"] and set(counts) <= set(PASSING) else 1


if __name__ == "__main__":
    sys.exit(main())
