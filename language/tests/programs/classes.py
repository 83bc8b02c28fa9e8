import collections.abc
import copy
import enum
import functools
import operator
import types


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__)


class Base:
    count = 0
    doubled = count * 2
    registry = []

    def __init_subclass__(cls):
        cls.registry.append(cls.__name__)

    def __init__(self, value):
        self.value = value
        self.__secret = 1

    def chain(self):
        return ["base"]

    @classmethod
    def make(cls):
        return cls(0)

    @staticmethod
    def helper(x):
        return x + 1

    @property
    def twice(self):
        return self.value * 2

    @twice.setter
    def twice(self, new):
        self.value = new // 2


class Left(Base):
    def chain(self):
        return ["left"] + super().chain()


class Right(Base):
    def chain(self):
        return ["right"] + super(Right, self).chain()

    @classmethod
    def make(cls):
        return super().make()


class Both(Left, Right):
    pass


both = Both.make()
both.twice = 10
both.count += 1
print(both.chain(), vars(both), Base.count, both.helper(1), Base.registry, Both.__mro__)
print(both.chain == both.chain, both.chain.__self__ is both, issubclass(Both, (int, Right)))
attempt(lambda: delattr(both, "twice"))
attempt(lambda: both.missing)
attempt(lambda: type("Bad", (Base, Left), {}))
attempt(lambda: type("Made", (Base,), {"extra": 4})(1).extra)
attempt(lambda: object(1))
attempt(lambda: setattr(object(), "x", 1))
both.__dict__["twice"] = "hidden by the property"
both.__class__ = Left
print(both.twice, both.chain(), getattr(both, "missing", None))


class Logged:
    def __getattr__(self, name):
        if name.startswith("x"):
            return name.upper()
        raise AttributeError(name)

    def __setattr__(self, name, value):
        object.__setattr__(self, name, value + 1)

    def __delattr__(self, name):
        print("delete", name)
        super().__delattr__(name)

    def __call__(self, *args, **kwargs):
        return args, kwargs

    @property
    def xbroken(self):
        return self.nothing


logged = Logged()
logged.a = 1
print(logged.a, logged.xy, logged.xbroken, hasattr(logged, "b"), logged(1, k=2), callable(logged))
del logged.a


class Vector:
    __slots__ = ("x", "y")

    def __init__(self, x):
        self.x = x

    def __add__(self, other):
        return Vector(self.x + other.x) if isinstance(other, Vector) else NotImplemented

    def __radd__(self, other):
        return Vector(self.x + other)

    def __neg__(self):
        return Vector(-self.x)

    def __eq__(self, other):
        return self.x == other.x

    def __lt__(self, other):
        return self.x < other.x

    def __hash__(self):
        return hash(self.x)

    def __bool__(self):
        return self.x != 0

    def __repr__(self):
        return f"Vector({self.x!r})"


class Preferred(Vector):
    def __radd__(self, other):
        return "reflected first"


v = Vector(1)
v += Vector(2)
print(v, 1 + v, -v, v != v, v > Vector(0), v + Preferred(1), sum([v, v]), {v: 1}[Vector(3)])
for action in (lambda: v + 1, lambda: v <= v, lambda: v.y, lambda: setattr(v, "z", 1), lambda: v[0]):
    attempt(action)


class Checked:
    def __set_name__(self, owner, name):
        self.name = "_" + name

    def __get__(self, instance, owner):
        return self if instance is None else getattr(instance, self.name)

    def __set__(self, instance, value):
        setattr(instance, self.name, abs(value))


class Holder:
    size = Checked()

    def __new__(cls, *args):
        made = super().__new__(cls)
        made.size = -4
        return made

    def __getitem__(self, i):
        return [10, 20][i]


print(Holder(1).size, Holder.size.name, list(Holder()), 20 in Holder())


class Undeletable:
    def __get__(self, instance, owner):
        return "from the class"

    def __delete__(self, instance):
        pass


Holder.kept = Undeletable()
holder = Holder()
vars(holder)["kept"] = "from the instance"
print(holder.kept)


class Shelf(collections.abc.MutableMapping):
    def __init__(self):
        self.held = {}

    def __getitem__(self, key):
        return self.held[key]

    def __setitem__(self, key, value):
        self.held[key] = value

    def __delitem__(self, key):
        del self.held[key]

    def __iter__(self):
        return iter(self.held)

    def __len__(self):
        return len(self.held)


shelf = Shelf()
shelf.update({"a": 1}, b=2)
print(list(shelf.items()), shelf.get("c"), shelf.pop("a"), "b" in shelf, dict(shelf), {**shelf})
print(isinstance({}, collections.abc.Mapping), isinstance(3, collections.abc.Iterable))

space = types.SimpleNamespace(items=[1])
space.me = space
deep, shallow = copy.deepcopy(space), copy.copy(space)
print(deep.me is deep, deep.items is space.items, shallow.items is space.items, deep.items)
ring = ([],)
ring[0].append(ring)
ring = copy.deepcopy(ring)
print(ring[0][0] is ring, type("Space", (types.SimpleNamespace,), {})(a=1) == types.SimpleNamespace(a=1))


class Mode(enum.Enum):
    TRAIN = enum.auto()
    TEST = enum.auto()
    CHECK = 2

    def flipped(self):
        return Mode.TEST if self is Mode.TRAIN else Mode.TRAIN


print(list(Mode), Mode(1).flipped(), Mode["CHECK"].name, {Mode.TEST: 1}[Mode.CHECK], f"{Mode.TEST}")
attempt(lambda: Mode(3))
print(Mode, len(Mode), list(reversed(Mode)), 1 in Mode, 3 in Mode, Mode.TEST in Mode, bool(Mode))
print(type(Mode), Mode.__class__, isinstance(Mode, type))
attempt(lambda: setattr(Mode, "TEST", 3))
attempt(lambda: delattr(Mode, "CHECK"))
Mode.note = "no member"
print(Mode.note, Mode.TEST)


class Watched:
    def __getattribute__(self, name):
        print("get", name)
        return super().__getattribute__(name)

    def __getattr__(self, name):
        return name

    @functools.cached_property
    def costly(self):
        print("computed")
        return [self.missing]


watched = Watched()
print(watched.costly is watched.costly, operator.attrgetter("costly.__class__", "other")(watched))
