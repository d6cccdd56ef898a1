"""Writes files that are past irxc's limits into the current folder."""

from pathlib import Path


def types(count: int, members: str) -> list[str]:
    return [
        "%t0 = type {double}\n",
        *(f"%t{i + 1} = type {{{members.replace('?', f'%t{i}')}}}\n" for i in range(count)),
    ]


def job(keys: str, axes: int, values: str = str(list(range(10)))) -> str:
    matrix = ", ".join(f"k{i}: {values}" for i in range(axes))
    return f"version: 1\njobs: {{input: a.c, output: a.o, matrix: {{{matrix}}}, {keys}}}"


def doubling(i: int) -> str:
    return f"define void @f{i + 1}() alwaysinline {{\n" + f"call void @f{i}()\n" * 2 + "ret void\n}\n"


def doubling_irx(i: int) -> str:
    return f"func @f{i + 1}() exported inline {{\n" + f"call @f{i}()\n" * 2 + "return\n}\n"


STORE = "define void @f(ptr %p) {{\nstore {} zeroinitializer, ptr %p\nret void\n}}"
BRACKETS = "@g = global " + "[1 x " * 2000
FILES = {
    "deep.json": "[" * 20_000_000,
    "file-argument.ll": [*types(30, "?, ?"), "define void @f(%t30 %x) {\nret void\n}"],
    "file-array.ll": STORE.format("[1000 x [1000 x double]]"),
    "file-brackets.ll": BRACKETS,
    "file-digits.ll": "@g = global i64 " + "9" * 1000000,
    "file-host.irx": f'irx 1\nsection "host"\n  | {BRACKETS}\n',
    "file-inlining.irx": ["irx 1\nfunc @f0()\n", *map(doubling_irx, range(40))],
    "file-inlining.ll": ["declare void @f0()\n", *map(doubling, range(40))],
    "file-integer.ll": STORE.format("i8000000"),
    "file-named.ll": types(20000, "?"),
    "file-reversed.ll": [*reversed(types(2000, "?")), "@g = global %t2000 zeroinitializer"],
    "file-vector.ll": STORE.format("<1000000 x double>"),
    "first-half.ll": ["declare void @f0()\n", *map(doubling, range(20))],
    "jobs-brackets.yaml": "[" * 2000000,
    "jobs-commands.yaml": job("flags: [" + "a, " * 10000 + "]", 5),
    "jobs-deep.yaml": "- " * 100,
    "jobs-keys.yaml": job("", 65, "1"),
    "jobs-large.yaml": "#" * 3000000,
    "jobs-many.yaml": job("", 30),
    "jobs-value.yaml": job("header: '" + "{k0}" * 1000 + "'", 1, "x" * 1000),
    "pointers.ll": types(2000, "?*"),
    "second-half.ll": ["declare void @f20()\n", *map(doubling, range(20, 40))],
}
for name, text in FILES.items():
    Path(name).write_text("".join(text))
