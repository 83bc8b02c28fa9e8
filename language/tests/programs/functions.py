import functools


def attempt(action, *args, **kwargs):
    try:
        print(action(*args, **kwargs))
    except Exception as error:
        print(type(error).__name__)


def every_kind(a, b=2, /, c=3, *rest, d, e=5, **more):
    return a, b, c, rest, d, e, more


attempt(every_kind, 1, d=4)
attempt(every_kind, 1, 2, 3, 4, 5, d=6, a=7, z=8)
attempt(every_kind, 1, 2, 3, c=4, d=5)
attempt(every_kind, 1)
attempt(lambda: every_kind(*[1, 2], 3, *(4,), **{"d": 1}, e=2))
attempt(lambda: every_kind(1, d=1, **{"d": 2}))
attempt(lambda: every_kind(1, **{1: 2}))
attempt(lambda x: x, 1, 2)
attempt(lambda x: x, y=1)
attempt(5)
every_kind.__kwdefaults__["e"] = 6
print(every_kind.__defaults__, every_kind.__kwdefaults__, functools.wraps(every_kind)(lambda e=0: e)())


def counter():
    count = 0

    def middle():
        def bump(by=1):
            nonlocal count
            count += by
            return count

        return bump

    return middle(), lambda: count


bump, read = counter()
print(bump(), bump(5), read(), bump.__qualname__)
print([f() for f in [lambda: i for i in range(3)]], [f() for f in [lambda i=i: i for i in range(3)]])
print([lambda: 0 for _ in "a"][0].__qualname__, next(lambda: 0 for _ in "a").__qualname__)

level = 1


def set_level():
    global level
    level += 1
    return lambda: level


def unbound():
    print(level)
    level = 2


def deleted_cell():
    value = 1
    reader = lambda: value
    del value
    return reader()


globals()["level"] += 10
print(set_level()(), level)
attempt(unbound)
attempt(deleted_cell)
attempt(lambda: undefined)


def shared_default(item, into=[]):
    into.append(item)
    return into


print(shared_default(1), shared_default(2))
shared_default.__defaults__ = ([0],)
print(shared_default(3), shared_default.__defaults__)


def logged(label):
    print("made", label)

    def decorate(function):
        @functools.wraps(function)
        def wrapper(*args):
            return label, function(*args)

        return wrapper

    return decorate


@logged("outer")
@logged("inner")
def square(x: int) -> int:
    return x * x


print(square(3), square.__name__, square.__wrapped__(2))
square.note = 1
print(square.note, hasattr(square, "other"))

partial = functools.partial(functools.partial(every_kind, 1, d=2), 7, e=0)
print(partial(9, d=3), partial.args, partial.keywords, partial.func is every_kind)
print(functools.reduce(lambda a, b: a * b, range(1, 6)))
if (found := len("abc")) > 2:
    print(found)
