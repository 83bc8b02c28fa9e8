"""Whether a program has one right answer, so that a difference is the compiler's fault.

It runs as it is under the rules of contracts.py, and then twice as another right implementation
might run it: with other rounding, signs of zero and NaN, winners of ties and garbage in fresh
memory. Inputs never move, so a program may stand exactly on a boundary.
"""

from __future__ import annotations

import functools
import math
import re
import warnings
from typing import Any, Iterator
from unittest import mock

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from ..shadow import MOVERS, is_plain, written_by
from . import contracts
from .contracts import Arguments, IllPosedError
from .rehearsal import Variables, run_eagerly

_RANKINGS = (
    "sort",
    "topk",
    "kthvalue",
    "median",
    "nanmedian",
    "mode",
    "max",
    "min",
    "cummax",
    "cummin",
)
# These may return either of two zeros.
_CHOOSERS = (*_RANKINGS, "amax", "amin", "maximum", "minimum", "relu", "clamp")
_MAX_POOL = re.compile(r"(adaptive|fractional)_max_pool\dd|max_pool\dd_with_indices")
_UNINITIALISED = ("empty", "new_empty")
_NUDGE_ULPS = 2
_MOST_OPERATORS = 600  # ATen calls in one body: a compiler takes too long over more


def _storage(tensor: Any) -> int:
    return int(tensor.untyped_storage()._cdata)


def _is_dense(tensor: Any) -> bool:
    expected = 1
    for stride, size in sorted(zip(tensor.stride(), tensor.shape)):
        if size > 1 and stride != expected:
            return 0 in tensor.shape
        expected *= size
    return True


def _shows_layout(tensor: Any) -> bool:
    """By its gaps, or by where it lies in a whole whose axes may come in any order."""
    whole = tensor._base
    is_part = whole is not None and tensor.numel() < whole.numel()
    return not _is_dense(tensor) or (is_part and not whole.is_contiguous())


def _is_inexact(tensor: Any) -> bool:
    return bool((tensor.is_floating_point() or tensor.is_complex()) and tensor.element_size() > 1)


def _has_minus_zero(tensor: Any) -> bool:
    return bool(tensor.is_floating_point() and ((tensor == 0) & tensor.signbit()).any())


def _shares_statistics(given: Arguments) -> bool:
    """A batch norm in training writes to these, whatever its schema says."""
    running = [x for key, x in given.items() if key.startswith("running_") and is_plain(x)]
    if not (running and given.get("training", True)):
        return False
    places = [_storage(x) for x in given.values() if is_plain(x)]
    return any(places.count(_storage(x)) > 1 for x in running)


class _Run(TorchDispatchMode):  # type: ignore[misc]
    """`direction` is 0 for the program as it is, or 1 or -1 for two opposite liberties."""

    supports_higher_order_operators = True

    def __init__(self, direction: int, most_operators: float = math.inf) -> None:
        super().__init__()
        self._direction = direction
        self._generator = torch.Generator().manual_seed(0)
        self._temporaries: dict[int, Any] = {}
        self._source = ""
        self._draws = 0
        self._is_backward = False
        self._operators = 0
        self._most_operators = most_operators
        self.has_liberties = False
        self.epsilon = 0.0
        self.seen: list[Any] = []

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        operands = [x for x in tree_leaves((args, kwargs)) if isinstance(x, torch.Tensor)]
        if not hasattr(func, "_schema") or not all(map(is_plain, operands)):
            return func(*args, **kwargs)
        self._operators += 1
        if self._operators > self._most_operators:
            raise IllPosedError("it runs too many operators")
        name = func.overloadpacket.__name__
        name = name if name.endswith("__") else name.rstrip("_")
        given = contracts.arguments_of(func, args, kwargs)
        written = written_by(func, args, kwargs)
        if _shares_statistics(given):
            raise IllPosedError(f"{name} keeps its statistics in another operand")
        if self._direction == 0 and written:  # the rules ask what it was given
            given = {key: x.clone() if is_plain(x) else x for key, x in given.items()}
        result = func(*args, **kwargs)
        old = set(map(_storage, operands))
        fresh = [y for y in tree_leaves(result) if is_plain(y) and _storage(y) not in old]
        rounds = name not in MOVERS and any(map(_is_inexact, fresh + written))
        self.has_liberties |= rounds or name in _RANKINGS or name.startswith(_UNINITIALISED)
        chooses_zero = name.partition("_")[0] in _CHOOSERS and any(map(_has_minus_zero, operands))
        self.has_liberties |= chooses_zero
        if name.startswith(_UNINITIALISED):
            for tensor in fresh:
                self._litter(tensor.untyped_storage())
        elif self._direction == 0:
            self._check_memory(name, func, operands, written)
            contracts.check(name, func, given, result)
        else:
            self._break_ties(name, func, given, result)
            if name not in MOVERS and not func.is_view:
                for tensor in fresh + written:
                    self._nudge(tensor)
            elif chooses_zero:
                for tensor in filter(torch.is_floating_point, fresh + written):
                    tensor.copy_(torch.where(tensor == 0, -tensor, tensor))
        self._temporaries.update((_storage(y), y.untyped_storage()) for y in fresh)
        return result

    def _litter(self, storage: Any) -> None:
        """With zeros, NaNs, or numbers that differ from each other."""
        if self._direction >= 0:
            storage.fill_(0xFF * self._direction)
        else:
            octets = torch.empty(0, dtype=torch.uint8).set_(storage)
            octets.random_(0x38, 0x42, generator=self._generator)

    def _check_memory(self, name: str, func: Any, operands: list[Any], written: list[Any]) -> None:
        if len(set(map(id, written))) < len(written):
            raise IllPosedError(f"{name} writes two results to one tensor")
        for tensor in written:
            if any(stride == 0 and size > 1 for stride, size in zip(tensor.stride(), tensor.shape)):
                raise IllPosedError(f"{name} writes to a tensor that overlaps itself")
            others = [x for x in operands if x is not tensor and _storage(x) == _storage(tensor)]
            # Composite operators write between disjoint views of their own temporaries.
            if others and not self._is_backward and _storage(tensor) not in self._temporaries:
                raise IllPosedError(f"{name} writes to memory that it reads")
        if self._is_backward:
            return
        is_own = name.startswith("as_strided") and "as_strided" in self._source
        if is_own and _storage(operands[0]) in self._temporaries:
            raise IllPosedError(f"{name} addresses memory that the compiler lays out")
        if torch.Tag.nondeterministic_seeded in func.tags and "attention" not in name:
            self._draws += 1
            if self._draws > 1 or not all(x.is_contiguous() for x in operands):
                raise IllPosedError(f"{name} draws numbers in an order that the compiler chooses")

    def _break_ties(self, name: str, func: Any, given: Arguments, result: Any) -> None:
        if _MAX_POOL.fullmatch(name) and given["self"].isnan().any():  # eager takes the last NaN
            first = given["self"].masked_fill(given["self"].isnan(), math.inf)
            result[1].copy_(func(**{**given, "self": first})[1])
        if name not in _RANKINGS or "dim" not in given or given.get("stable"):
            return
        tensor, dim = given["self"], given["dim"]
        if tensor.dim() > 0 and tensor.numel() > 0:
            options = {k: v for k, v in given.items() if k != "self" and not is_plain(v)}
            if name.startswith("cum"):  # it cannot run backwards
                is_tied = (tensor.sort(dim).values.double().diff(dim=dim) == 0).any()
                result[1].add_(int(is_tied or tensor.isnan().any()))
            else:
                reverse = getattr(torch, name)(tensor.flip(dim), **options)[1]
                result[1].copy_(tensor.shape[dim] - 1 - reverse)

    def _nudge(self, tensor: Any) -> None:
        if not _is_inexact(tensor) or tensor.is_conj() or tensor.dtype == torch.complex32:
            return
        parts = torch.view_as_real(tensor) if tensor.is_complex() else tensor
        epsilon = torch.finfo(parts.dtype).eps
        self.epsilon = max(self.epsilon, epsilon)
        values = parts.double()
        # A result that needs only half its digits is most likely exact, but for the sign of zero.
        digits = values.frexp().mantissa * 2 ** math.ceil(-math.log2(epsilon) / 2)
        signs = torch.randint(2, values.shape, generator=self._generator) * 2 - 1
        moved = values * (1 + signs.double() * (self._direction * _NUDGE_ULPS * epsilon))
        stays = (digits == digits.round()) | ~moved.to(parts.dtype).isfinite()
        if _is_dense(parts):
            has_any_sign = (values == 0) | values.isnan()
            parts.copy_(torch.where(has_any_sign, -values, torch.where(stays, values, moved)))

    def _watched(self, function: Any) -> Any:
        @functools.wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            self._draws = 0
            self._temporaries.clear()
            with self:
                results = function(*args, **kwargs)
            for y in tree_leaves(results):
                if isinstance(y, torch.Tensor) and y.layout != torch.strided:
                    raise IllPosedError("a result is sparse")
                if is_plain(y) and _storage(y) in self._temporaries and _shows_layout(y):
                    raise IllPosedError("a result is a view of memory that the compiler lays out")
                self.seen.append(y.detach().clone() if is_plain(y) else y)
            return results

        return call

    def _backward(self, backward: Any, *args: Any, **kwargs: Any) -> None:
        self._is_backward = True
        with self:
            backward(*args, **kwargs)
        self._is_backward = False

    def of(self, source: str, given: Variables) -> _Run:
        self._source = source
        backward = functools.partial(self._backward, torch.autograd.backward)
        with mock.patch.object(torch.autograd, "backward", backward), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self.seen.extend(_tensors_among(run_eagerly(source, given, self._watched)))
        return self


def _tensors_among(variables: Variables) -> Iterator[Any]:
    for value in variables.values():
        is_layer = isinstance(value, torch.nn.Module)
        for tensor in value.state_dict(keep_vars=True).values() if is_layer else [value]:
            if is_plain(tensor):
                yield tensor.detach()
                yield tensor.grad if tensor.is_leaf else None


def _is_near(first: Any, second: Any, epsilon: float) -> bool:
    """Whether half the digits are left."""
    if isinstance(first, (bool, int, float)) and type(first) is type(second):
        first, second = torch.tensor(first), torch.tensor(second)
    if not (is_plain(first) and is_plain(second)) or first.numel() == second.numel() == 0:
        return True
    if first.shape != second.shape:
        return False
    if not _is_inexact(first):
        return bool(torch.equal(first, second))
    wide = torch.complex128 if first.is_complex() else torch.float64
    first, second = first.to(wide), second.to(wide)
    scale = min(float(first.abs().nan_to_num(0, 0, 0).max()), 1.0)
    tolerance = math.sqrt(epsilon)
    return bool(torch.allclose(first, second, tolerance, tolerance * scale + epsilon, True))


def examine(source: str, given: Variables, most_operators: float = _MOST_OPERATORS) -> None:
    """Raises IllPosedError, or what the program raises."""
    plain = _Run(0, most_operators).of(source, given)
    for direction in (1, -1) if plain.has_liberties else ():
        try:
            other = _Run(direction).of(source, given)
        except Exception:
            raise IllPosedError("it fails under other rounding") from None
        pairs = zip(plain.seen, other.seen)
        if len(plain.seen) != len(other.seen) or not all(
            _is_near(first, second, other.epsilon) for first, second in pairs
        ):
            raise IllPosedError("a result depends on rounding, a tie or uninitialised memory")


def objection_to(source: str) -> str:
    """Empty if there is none, also for a program that does not run."""
    try:
        examine(source, {}, math.inf)
    except IllPosedError as error:
        return str(error)
    except Exception:
        pass
    return ""
