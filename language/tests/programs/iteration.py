import collections.abc
import contextlib
import math


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__)


def changing(container, change, view=iter):
    seen = []
    try:
        for item in view(container):
            seen.append(item)
            change(container, item)
    except RuntimeError:
        seen.append("raised")
    print(seen)


changing([1, 2, 3], lambda items, _: items.__setitem__(0, 9), reversed)
changing([1, 2, 3], lambda items, _: items.clear(), reversed)
changing([1, 2, 3], list.append, reversed)
changing(collections.deque([1, 2, 3]), lambda items, _: items.pop(), reversed)
changing({1: 1, 2: 2}, lambda table, _: table.update({1: 9}), lambda table: reversed(table.values()))
changing({1: 1, 2: 2}, dict.pop, reversed)
changing({1, 2}, set.discard)
changing({1, 2}, set.add)
print(list(reversed([])), list(reversed({})), list(reversed({1: 2, 3: 4}.items())))
members = {1}
spent = iter(members)
print(list(spent), members.add(2), list(spent))


class Loud:
    def __init__(self, number):
        print("made", number)

    def __rmul__(self, other):
        print("multiplied")
        return other


print(max((print("item", i) or i for i in range(2)), key=lambda i: print("key", i) or i))
print(math.prod(Loud(i) for i in range(2)))
powers = {0: 1}
powers.update((i, powers[i - 1] * 2) for i in range(1, 4))
sizes = set()
sizes.update(len(sizes) for _ in range(3))
print(powers, sorted(sizes))


class Done(StopIteration):
    pass


class Empty:
    def __next__(self):
        raise Done


attempt(lambda: next(Empty()))
attempt(lambda: next(Loud(0)))
print(next(Empty(), "default"), isinstance(Empty(), collections.abc.Iterator))
print(list(map(next, [iter([1]), iter([]), iter([2])])))
try:
    list(next(Empty()) for _ in "a")
except RuntimeError as error:
    print(type(error.__cause__))


@contextlib.contextmanager
def closing():
    try:
        yield
    finally:
        print("closed")


def stop_inside():
    with closing():
        next(Empty())


attempt(stop_inside)
