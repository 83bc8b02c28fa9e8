import collections
import contextlib
import dataclasses
import enum
import functools
import types
import typing
import torch


def make(kept):
    def inner(x=[1], *, k=2):
        return kept

    return inner


class Base:
    shared = [0]
    __slots__ = ("slot",)

    @property
    def hidden(self):
        return 1

    @staticmethod
    def helper():
        pass


class Derived(Base):
    def __init__(self):
        self.slot, self._private = 1, self


@dataclasses.dataclass(frozen=True)
class Frozen:
    size: int = 1


class Row(typing.NamedTuple):
    key: int


class Mode(enum.Enum):
    ON = 1


class Failure(Exception):
    pass


@contextlib.contextmanager
def managed():
    yield


@torch.compiler.disable
def disabled():
    pass


@torch.no_grad()
def without_grad():
    pass


scalars = None, True, -0.0, float("nan"), 1e22, "é'\n", range(3), slice(1, None), ..., torch.int32, torch.device("cpu")
closure = make([])
closure.note = 1
instance = Derived()
keyed = {(1, "a"): 1, instance: 2, Frozen(): 3, 2.5: 4, Mode.ON: 5}, {"b", 1, instance}, frozenset([(1,)])
library = (collections.deque([1], maxlen=2), functools.partial(make, 1, k=2), types.SimpleNamespace(a=1), Row(1),
           iter([]), (x for x in ()), {}.keys(), KeyError(1), Failure(2), object(), torch.no_grad(), managed(), torch.nn)
methods = instance.__init__, [].append, torch.ones(1).add, torch.nn.ReLU().train, len, torch.add
base = torch.arange(6.0).reshape(2, 3).requires_grad_()
base.register_hook(closure)
base.tag = "t"
tensors = base.t(), base[1], base.grad_fn, (base * 2).grad_fn, base.shape, base.max(0), torch.ones(1).expand(2, 2), base[:0]
changed = base * 1
with torch.no_grad():
    stale = changed[0]
changed.mul_(2)
torch.set_grad_enabled(False)
