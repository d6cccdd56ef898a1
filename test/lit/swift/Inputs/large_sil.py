"""Prints SIL with types that swiftc would simplify, reject or take long over. Each function takes one of them."""


def request(name: str, parameter: str) -> None:
    print(f"sil @{name} : $@convention(thin) (Double, {parameter}) -> Double {{")
    print(f"bb0(%0 : $Double, %1 : ${parameter}):\n  return %0\n}}")


print("typealias Circle = Circle\ntypealias Alias0 = Double\nclass Class0 {\n}")
for level in range(1, 202):
    print(f"typealias Alias{level} = Alias{level - 1}\nclass Class{level} : Class{level - 1} {{\n}}")
request("circle", "Circle")
request("aliases", "Alias201")
request("aliasesWithin", "Alias190")
request("superclasses", "Class201")

box = "Double"
for _ in range(40):
    box = f"<T> {{ var (T, T) }} <{box}>"
request("boxes", box)

# Each level doubles the number of paths to the first protocol.
print("protocol Both0 {\n}")
for level in range(1, 41):
    print(f"protocol One{level} : Both{level - 1} {{\n}}\nprotocol Other{level} : Both{level - 1} {{\n}}")
    print(f"protocol Both{level} : One{level}, Other{level} {{\n}}")
print("sil @protocols : $@convention(thin) (Double) -> Double {\nbb0(%0 : $Double):")
print('  %1 = builtin "canBeClass"<any Both40>() : $Builtin.Int8\n  return %0\n}')
