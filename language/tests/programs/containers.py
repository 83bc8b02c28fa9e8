import collections
import dataclasses
import itertools
import operator
import typing


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__)


bounds = (None, -7, -2, 0, 1, 4, 9)
for start, stop, step in itertools.product(bounds, bounds, (None, 2, -1, -3)):
    part = slice(start, stop, step)
    items = list(range(5))
    del items[part]
    print(items, tuple(range(5))[part], "abcde"[part], range(1, 11, 2)[part], part.indices(5))

items = [3, 1, 2]
alias = items
items += (5,)
items[1:2] = [7, 8]
items[::2] = "abc"
items.insert(-9, 0)
items.extend(items)
print(alias, items.pop(), items.pop(0), items.index(7), items.count("a"), [0] * 3, 2 * (1,))
for action in (lambda: [][0], lambda: [1].remove(2), lambda: [1]["a"], lambda: [1] + (2,)):
    attempt(action)
pairs = [(2, "b"), (1, "z"), (2, "a")]
print(sorted(pairs), sorted(pairs, key=lambda p: p[0], reverse=True), max(pairs), min([], default=0))
print(list(zip("ab", range(9))), list(enumerate("ab", 1)), list(reversed(range(3))), (1, 2) < (1, 2, 0))
print(list(map(operator.mul, [1, 2], [3, 4])), list(filter(None, [0, 1])), any([]), all([1, 0]))
print(list(itertools.chain([1], (), "a")), list(itertools.islice(itertools.count(5), 2)))
attempt(lambda: list(zip([1], [1, 2], strict=True)))

table = {1: "int", (1, 2): "tuple", None: "none"}
table[1.0] = "float"
table[True] = "bool"
keys = table.keys()
table.setdefault("new", []).append(1)
print(table, len(keys), table.pop(None), table.popitem(), table.get(5), table | {2: 3}, dict([(1, 2)], a=3))
attempt(lambda: {[]: 1})
attempt(lambda: [table.pop(key) for key in table])
large = {i * 1024: i for i in range(100)}
for i in range(0, 100, 3):
    del large[i * 1024]
print(list(large.values()), 1024 in large, 0 in large)

ordered = collections.OrderedDict(a=1, b=2, c=3)
ordered.move_to_end("a")
print(list(ordered), ordered.popitem(last=False), ordered == {"a": 1, "c": 3})
print(ordered == collections.OrderedDict(a=1, c=3), type(ordered.copy()).__name__)
groups = collections.defaultdict(list)
groups["x"].append(1)
print(dict(groups), groups.get("y"), groups.default_factory)

small = {3, 1, 2} - {2}
small |= {5}
print(list(small), sorted({"b", "a"} ^ {"c", "a"}), {1} < small, frozenset([1]) in {frozenset([1.0])})
nested = {frozenset([1, 2]), 7}
print({1, 2} in nested, nested.discard({1, 2}), list(nested))

window = collections.deque([1, 2, 3], maxlen=3)
window.append(4)
window.appendleft(0)
window.rotate(1)
print(window, window.popleft(), window[-1], len(window), window.maxlen)

Point = collections.namedtuple("Point", "x, y", defaults=[9])
point = Point(1)
print(point, point._replace(y=2), point._asdict(), Point._fields, point == (1, 9), Point._make("ab"))
attempt(lambda: setattr(point, "x", 1))
attempt(lambda: Point(1, 2, 3))


class Row(typing.NamedTuple):
    key: int
    rest: typing.Optional[typing.List[int]] = None

    def label(self):
        return f"row {self.key}"


print(Row(key=1), Row(2).label(), isinstance(Row(1), tuple))


@dataclasses.dataclass(order=True)
class Box:
    width: int
    tags: list = dataclasses.field(default_factory=list, compare=False)
    kind: typing.ClassVar[str] = "box"

    def __post_init__(self):
        self.area = self.width**2


@dataclasses.dataclass
class Crate(Box):
    depth: int = 1


@dataclasses.dataclass(frozen=True)
class Fixed:
    size: int = 4


print(Crate(2, depth=3), vars(Box(2)), Box(1, [1]) == Box(1), Box(1) < Box(2), Box(1) == Crate(1))
print(dataclasses.replace(Fixed(), size=5), {Fixed(): 1}[Fixed(4)], [f.name for f in dataclasses.fields(Crate)])
for action in (lambda: setattr(Fixed(), "size", 1), lambda: {Box(1)}, Box, lambda: Box(1, other=2)):
    attempt(action)


class Stack(list):
    def top(self):
        return self[-1]


class Fallback(dict):
    def __missing__(self, key):
        return key * 2


class Masked(collections.OrderedDict):
    def __getitem__(self, key):
        return "masked"


print(dict(Masked(a=1)), (1, []) is (1, []), () is tuple())
print(Stack([1, 2]).top(), type(Stack() + []), Fallback(a=1)["b"], Fallback().get("b"))
print(dataclasses.asdict(Crate(1, [Fixed(), {"k": (1,)}])), operator.itemgetter(1, 0)("ab"))
print(list(itertools.accumulate([1, 2, 3])), list(itertools.accumulate("ab", max)), list(itertools.repeat(0, 2)))
