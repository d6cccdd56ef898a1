"""Prints Swift functions that are each just past one limit, and some that are just within it."""

from collections.abc import Callable


def chain(count: int, first: str, following: Callable[[int, int], str]) -> None:
    """Declarations 0 to `count`, each made from its own number and the one before."""
    print(first, *(following(number, number - 1) for number in range(1, count + 1)), sep="\n")


def request(name: str, body: str) -> None:
    print(f"func {name}(_ x: Double, _ n: Int) -> Double {{ {body} }}")


print(
    "struct Left<T> {}\nstruct Right<T> {}\nfunc size<T>(of type: T.Type) -> Double { Double(MemoryLayout<T>.stride) }"
)
for name, depth in {"written": 200, "deepType": 64, "deepTypeWithin": 62}.items():
    request(name, f"x * size(of: {'Left<' * depth}Int{'>' * depth}.self)")
request("wideType", f"x * size(of: ({', '.join(['Int'] * 1000)}).self)")
request("inlineArray", "InlineArray<10001, Double>(repeating: x)[n]")

chain(200, "struct Field0 { var x: Double }", lambda own, last: f"struct Field{own} {{ var inner: Field{last} }}")
request("fields", "x * size(of: Field200.self)")
request("fieldsWithin", "x * size(of: Field190.self)")

chain(
    14,
    "func generic0<T>(_ type: T.Type, _ x: Double) -> Double { x }",
    lambda own, last: (
        f"func generic{own}<T>(_ type: T.Type, _ x: Double) -> Double "
        f"{{ generic{last}(Left<T>.self, x) * generic{last}(Right<T>.self, x) }}"
    ),
)
request("specializations", "generic14(Int.self, x)")

chain(
    10,
    "func array0<T>(_ type: T.Type, _ x: Double) -> Double "
    "{ var list: [(Double, T?)] = []; list.append((x, nil)); list[0].0 *= 2; return list.map { $0.0 }[0] }",
    lambda own, last: (
        f"func array{own}<T>(_ type: T.Type, _ x: Double) -> Double "
        f"{{ array{last}(Left<T>.self, x) * array{last}(Right<T>.self, x) }}"
    ),
)
request("arrays", "array10(Int.self, x)")

print("struct Accessors {\nvar x: Double")
chain(
    24,
    "var deep0: Double { _read { yield x } }",
    lambda own, last: f"var deep{own}: Double {{ _read {{ yield deep{last} }} }}",
)
chain(
    14,
    "var wide0: Double { _read { yield x } }",
    lambda own, last: f"var wide{own}: Double {{ _read {{ yield wide{last} * wide{last} }} }}",
)
print("}")
request("accessorLevels", "Accessors(x: x).deep24")
request("accessorLevelsWithin", "Accessors(x: x).deep23")
request("accessors", "Accessors(x: x).wide14")

chain(
    101,
    "class State0 { func next() -> State0 { self } }",
    lambda own, last: f"final class State{own}: State0 {{ override func next() -> State0 {{ State{last}() }} }}",
)
request(
    "states", "var state: State0 = State101(); for _ in 0..<n { state = state.next() }; return state is State1 ? x : 0"
)
