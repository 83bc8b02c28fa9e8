import math
import operator


def outcome(action, *args):
    try:
        return action(*args)
    except Exception as error:
        return type(error).__name__


numbers = (0, 1, -1, 3, -7, True, False, 0.0, -0.0, 0.5, -2.5, 1e300, math.inf, math.nan)
operations = "add sub mul truediv floordiv mod lshift rshift and_ or_ xor lt le eq ne".split()
for a in numbers:
    for b in numbers:
        print([outcome(getattr(operator, name), a, b) for name in operations])
    print([outcome(pow, a, b) for b in (0, 2, -1, 3.0)])
    print([outcome(f, a) for f in (abs, bool, float, operator.neg, math.sqrt, math.log, math.exp)])
print([outcome(f, x) for f in (int, round, math.floor, math.ceil) for x in (2.5, -3.5, math.inf, math.nan)])
print(round(25, -1), round(35, -1), round(-15, -1), round(2.675, 2), divmod(-7, 2), -(2**2), 2**-1, ~5)
print(1e16, 1e15, 1.5e-5, 0.0001, 0.1 + 0.2, 1_000, 0xFF, 0b11, 0o17, 1.0e2, 5.0, (255).bit_length())
print(2**53 + 1 > 2.0**53, 2**62 == 2.0**62, sum([0.1] * 10), math.prod([2, 3]), math.isclose(1, 1 + 1e-10))
print([outcome(f, text) for f in (int, float) for text in ("12", "-3", "word", "")], float("-inf"))
print(outcome(operator.add, 1, "a"), outcome(operator.lt, None, 1), outcome(len, 3), None == 0)

name, width = "wörld", 7
λ, 名前 = 1, 2
print(λ + 名前)
print(f"{name}|{name:>{width}}|{3.14159:.2f}|{42:05d}|{-1.5:+08.1e}|{'x'!r:*^6}|{{}}|{[1, 'a']}")
print(len(name), name[1], name[::-1], "a\tb\x41\101\u00e9" "joined", r"\n", repr("it's"), repr('"\'\n'))
print(" a  b ".split(), "a,b,,c".split(",", 2), "-".join("abc"), "xxaxx".strip("x"), "ab" * 2, "b" in "abc")
print("a.b.c".rpartition("."), "abc".partition("x"), "aXa".replace("a", "bb"), "abc".find("z"), "12".isdigit())
print("{} {k:>3}".format(1, k=2), "ab".startswith(("x", "a")), "abc".removesuffix("c"), "a" < "B", str(None))
print([outcome(text.format, 1, 2) for text in ("{1}{0}", "{0}{}", "{}{0}")], "abc"[-1], outcome(operator.getitem, "abc", 3))
