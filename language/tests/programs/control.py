import contextlib


def exits(how):
    for i in range(3):
        try:
            try:
                if how == "break":
                    break
                if how == "continue":
                    continue
                if how == "return":
                    return "returned"
                if how == "raise":
                    raise KeyError(i)
            except KeyError as error:
                print("caught", error, error.args)
                if i == 1:
                    raise
            else:
                print("else")
            finally:
                print("inner", i)
        finally:
            print("outer", i)
    else:
        return "ran out"


for how in ("break", "continue", "return", "raise", "none"):
    try:
        print(exits(how))
    except (ValueError, LookupError) as error:
        print(repr(error))
try:
    error
except NameError:
    print("unbound again")


def overridden():
    try:
        return 1
    finally:
        return 2


print(overridden())


class Manager:
    def __init__(self, name, swallow=False):
        self.name, self.swallow = name, swallow

    def __enter__(self):
        print("enter", self.name)
        return self.name, 0

    def __exit__(self, kind, value, trace):
        print("exit", self.name, kind, trace is None)
        return self.swallow


def managed():
    while True:
        with Manager("a") as (name, _), Manager("b", True):
            1 / 0
        with (Manager("c"), Manager("d") as pair):
            return name, pair


print(managed())


class Problem(ValueError):
    def __init__(self, code):
        super().__init__("code", code)
        self.code = code


try:
    raise Problem(3) from TypeError("why")
except ValueError as error:
    print(error.code, error, repr(error.__cause__), isinstance(error, Exception))
try:
    assert 1 > 2, "no"
except AssertionError as error:
    print(error)

n = 0
while n < 5:
    n += 2
else:
    print("done", n)
print(1 < 2 < 3, 3 > 2 > 2, 0 or "" or [], 1 and 2 and 3, not [], 1 if n else 2)
first, *middle, last = range(5)
(a, b), [c] = (1, 2), [3]
x = y = [0]
x[0], y = 5, None
print(first, middle, last, a, b, c, x, y)
for bad in ([1], [1, 2, 3], 5):
    try:
        a, b = bad
    except (ValueError, TypeError) as error:
        print(type(error))


def echo():
    received = yield 1
    try:
        yield received
    except KeyError:
        yield "recovered"
    yield from (7, 8)


def drive():
    stream = echo()
    return next(stream), stream.send("sent"), stream.throw(KeyError), list(stream), next(stream, 0)


print(drive())
lazy = (print("made", i) or i for i in range(2))
print("before", list(lazy), list(lazy))
print([(i, j) for i in range(3) if i for j in range(i)], {i: i * i for i in (1, 2)})


@contextlib.contextmanager
def guarded(name):
    print("open", name)
    try:
        yield name
    except IndexError:
        print("handled")
    finally:
        print("close", name)


with guarded("g") as name, contextlib.nullcontext(4) as four:
    [name, four][2]
with contextlib.suppress(KeyError), guarded("h"):
    {}[0]
with contextlib.ExitStack() as stack:
    print(stack.enter_context(Manager("outer", True)))
    stack.callback(print, "called back", sep="")
    stack.callback(lambda: [][0])
    stack.enter_context(Manager("inner"))
    raise KeyError
