"""Makes the program of a seed from the rules of grammar.py."""

import random
import re
from dataclasses import dataclass, replace

import grammar
from tree import Node

TOKEN = re.compile(r"(\$\w|@[ijvltc@]|\{(?:scalar|index|interior|self)\})")
HOLES = {
    "C": grammar.CONDITIONS,
    "I": grammar.INDICES,
    "L": grammar.PLACES,
    "A": grammar.ARRAYS,
    "R": grammar.READABLE_ARRAYS,
    "P": grammar.LASTING_ARRAYS,
    "W": grammar.SCRATCH_STATEMENTS,
    "Q": grammar.LOWER_BOUNDS,
    "U": grammar.UPPER_BOUNDS,
    "O": grammar.OPERATORS,
}
ALL_RULES = [grammar.EXPRESSIONS, grammar.SIMPLE_STATEMENTS, grammar.COMPOUND_STATEMENTS, *HOLES.values()]
FEATURES = sorted({word for rules in ALL_RULES for rule in rules for word in rule[0].split() if word[0] != "?"})
PARAMETERS = "const double *x, double *y, int n, double a"


@dataclass(frozen=True)
class Context:
    function: str
    helpers: tuple[str, ...] = ()
    recursive: bool = False
    index: tuple[str, ...] = ()
    interior: tuple[str, ...] = ()
    scalar: tuple[str, ...] = ()
    loop: bool = False
    catching: bool = False
    returns: bool = True
    statement_depth: int = 0
    expression_depth: int = 0

    def satisfies(self, condition: str) -> bool:
        derived = {"top": self.function == "f", "helper": self.helpers, "nested": self.expression_depth < 2}
        return bool(derived[condition] if condition in derived else getattr(self, condition))

    def after(self, directive: str, name: str) -> "Context":
        return {
            "i": replace(self, index=(*self.index, name)),
            "j": replace(self, index=(*self.index, name), interior=(*self.interior, name)),
            "v": replace(self, scalar=(*self.scalar, name)),
            "l": replace(self, loop=True),
            "t": replace(self, catching=True),
            "c": replace(self, loop=False, returns=False),
        }[directive]


@dataclass
class Function:
    name: str
    signature: str
    body: Node
    result: str
    # The locals whose last contents count. The others show whether unused work is told from used.
    summed: dict[str, Node]

    def __str__(self) -> str:
        used = f"{self.body} {self.result}"
        names = [name for name in grammar.LOCALS if mentions(used, name)]
        declarations = [grammar.LOCALS[name][0] for name in names if not mentions(self.signature, name)]
        ending = [str(self.summed[name]) for name in names] + [grammar.LOCALS[name][2] for name in names]
        label = "leave:;" if "goto leave" in used else ""
        lines = [f"{self.signature} {{", "double sum = 0;", *declarations, f"{{{self.body}}}", label, *ending]
        return "\n".join([*filter(None, lines), self.result, "}"]).replace("EACH", "for (int i = 0; i < n; i++)")


def mentions(text: str, pattern: str) -> bool:
    return re.search(rf"(?<![\w.>]){pattern}\b", text) is not None


class Program:
    """Defines `f`, `reset` for its globals, `state`, their sum, and `largest_n`."""

    def __init__(self, seed: int, language: str, without: set[str]) -> None:
        self.random = random.Random(seed)
        self.suffix = "." + language
        share = self.random.choice([0.1, 0.25, 0.25, 0.5, 0.8])
        self.features = {name for name in FEATURES if name[0] != "+" and self.random.random() < share}
        self.features.update(self.random.choice([[], [], ["scratch"], ["kernels"]]))
        if language == "cpp":
            self.features.update(self.random.sample([name for name in FEATURES if name[0] == "+"], 2))
        self.features -= without
        self.largest = self.random.choice([19, 19, 67, 300])
        self.names = 0
        self.functions: list[Function] = []
        self.add(
            f"static struct Pair by_value(struct Pair pair, {PARAMETERS})",
            "pair.first += sum; return pair;",
            Context("by_value", statement_depth=2),
        )
        self.add(
            f"static struct Record by_reference(struct Record *chosen, {PARAMETERS})",
            "record.value += sum; return record;",
            Context("by_reference", statement_depth=2),
        )
        helpers = tuple(f"helper{number}" for number in range(self.random.choice([0, 0, 1, 2, 3])))
        for number, name in enumerate(helpers):
            inlining = self.random.choice(["", "__attribute__((noinline)) "])
            context = Context(name, recursive=self.random.random() < 0.4, statement_depth=1)
            self.add(f"{inlining}static double {name}({PARAMETERS})", "return sum;", context, helpers[:number])
        result = self.random.choice(["return sum;", "return sum;", "return sum * a;", "return sum * sin(sum);"])
        self.add(f"double f({PARAMETERS}, const double *data)", result, Context("f"), helpers)
        if self.random.random() < 0.2:
            self.functions[-1].body = self.scratch_loops()

    def scratch_loops(self) -> Node:
        """Each has an array and a sum of its own, so that one that cannot be fused does not keep the others from it."""
        self.features &= {"integers", "libm"}
        self.functions[-1].result = "return sum;"
        self.functions[-1].summed = {name: Node("S", []) for name in grammar.LOCALS}
        loops = [self.choose(grammar.SCRATCH_LOOPS, Context("f")) for _ in range(5)]
        templates = [f"{{ double *total = &sum, sum = 0; {loop} *total += sum; }}" for loop in loops]
        return Node("B", [Node("S", self.fill(text + "\n", Context("f", expression_depth=2))) for text in templates])

    def add(self, signature: str, result: str, context: Context, helpers: tuple[str, ...] = ()) -> None:
        context = replace(context, helpers=helpers)
        summed = {name: Node("S", [row[1] * (self.random.random() < 0.75)]) for name, row in grammar.LOCALS.items()}
        self.functions.append(Function(context.function, signature, self.make("B", context), result, summed))

    def choose(self, rules: list[grammar.Rule], context: Context) -> str:
        def allowed(word: str) -> bool:
            return context.satisfies(word[1:]) if word[0] == "?" else word in self.features

        usable = [rule for rule in rules if all(map(allowed, rule[0].split()))]
        return self.random.choices(usable, [rule[1] for rule in usable])[0][2]

    def make(self, kind: str, context: Context) -> Node:
        chance = self.random.random()
        if kind == "K":
            return Node(kind, [self.random.choice(["0.5", "0.3", "1.0", "1.25", "(-0.7)", "0.0", "0.1", "2.0"])])
        if kind == "F":
            return Node(kind, [self.random.choice(context.helpers)])
        if kind == "B":
            count = self.random.randint(1 if context.statement_depth else 2, max(2, 6 - 2 * context.statement_depth))
            return Node(kind, [part for _ in range(count) for part in ("\n", self.make("S", context))] + ["\n"])
        if kind == "S":
            nests = chance < 0.55 - 0.15 * context.statement_depth
            rules = grammar.COMPOUND_STATEMENTS if nests else grammar.SIMPLE_STATEMENTS
            context = replace(context, statement_depth=context.statement_depth + 1)
        elif kind == "E":
            rules = grammar.EXPRESSIONS if chance < 0.85 - 0.3 * context.expression_depth else grammar.EXPRESSION_LEAVES
        else:
            rules = HOLES[kind]
        inner = replace(context, expression_depth=context.expression_depth + (kind in "EC"))
        return Node(kind, self.fill(self.choose(rules, context), inner))

    def fill(self, template: str, outer: Context) -> list[Node | str]:
        self.names += 1
        number, context = self.names, outer
        parts: list[Node | str] = []
        for position, token in enumerate(TOKEN.split(template)):
            if position % 2 == 0:
                parts.append(token)
            elif token[0] == "@":
                context = outer if token == "@@" else context.after(token[1], f"{token[1]}{number}")
            elif token == "{self}":
                parts.append(context.function)
            elif token[0] == "{":
                names = getattr(context, token[1:-1])
                parts.append(self.random.choice([*names, names[-1]]))
            else:
                parts.append(self.make(token[1], context) if token[1].isupper() else f"{token[1]}{number}")
        return parts

    def trees(self) -> list[Node]:
        return [node for function in reversed(self.functions) for node in (function.body, *function.summed.values())]

    def __str__(self) -> str:
        text = str(self.functions[-1])
        for function in reversed(self.functions[:-1]):
            if mentions(text, function.name):
                text = f"{function}\n\n{text}"
        needs = text + " table" * mentions(text, "cursor")
        rows = [row for name, row in grammar.GLOBALS.items() if mentions(needs, name)]
        definitions, resets, sums = ("".join(f"{row[part]}\n" for row in rows if row[part]) for part in range(3))
        definitions = definitions.replace("APART", "static __attribute__((noinline))")
        return (
            f"#include <math.h>\n#include <stdlib.h>\n#include <string.h>\n"
            f"enum {{ LARGEST = {self.largest} }};\n{definitions}\n{text}\n\n"
            "int largest_n(void) { return LARGEST; }\n"
            f"void reset(void) {{\n{resets}}}\n\ndouble state(void) {{\ndouble sum = 0;\n{sums}return sum;\n}}\n"
        )
