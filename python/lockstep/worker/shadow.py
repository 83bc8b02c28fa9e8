"""The float64 run that tells rounding from error.

The program runs as it is, so it draws the same numbers and takes the same branches. Beside each
operator runs its twin in float64, on the shadows of its operands.
"""

from __future__ import annotations

import contextlib
import itertools
import math
import re
import weakref
from typing import Any, Callable, Iterator, NamedTuple

import torch
from torch._subclasses import FakeTensor
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map

_WIDER = {
    torch.float16: torch.float64,
    torch.bfloat16: torch.float64,
    torch.float32: torch.float64,
    torch.complex64: torch.complex128,
}
_MOST_SCALARS = 100_000
_FEW_ELEMENTS = 16
_LONGEST_CHAIN = 1024  # longer sums are split, into lanes or in halves


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These round nothing.
MOVERS = _names(
    "copy clone _to_copy fill zero cat stack index index_select gather embedding where masked_fill"
    " relu max min amax amin maximum minimum clamp clamp_min clamp_max sort topk neg abs flip roll"
    " repeat constant_pad_nd slice_scatter select_scatter tril triu round floor ceil trunc sign"
    " ones_like zeros_like full_like new_ones new_zeros new_full threshold_backward"
)
# Eager rounds a Python number to the tensor's dtype first, and here that changes the question.
_ROUNDING_SCALARS = _names("remainder fmod eq ne lt le gt ge")
_CANCELLING = _names("add sub rsub addcmul addcdiv lerp")
_SCALING = _names("mul div")
_PRODUCTS = _names("mm bmm addmm baddbmm addbmm mv addmv dot vdot linear")
_SUMS = _names("sum nansum cumsum trace index_add scatter_add embedding_dense_backward")
_MEANS = _names("mean var std norm softmax loss entropy dist avg_pool logsumexp attention")
_CONTROL_FLOW = _names("cond while_loop scan map_impl")
_SPREADS = _names("var var_mean std std_mean")
_NORMS = re.compile(r"native_(layer|group|batch)_norm(_legit)?$")


class Precision(NamedTuple):
    """The twin of `core::Precision`."""

    epsilon: float = 0.0
    terms: float = 0.0
    length: float = 1.0


class _Shadow(NamedTuple):
    elements: Any  # of the whole storage
    dtype: Any  # of the tensors that it is the shadow of
    precision: Precision


def is_plain(value: Any) -> bool:
    return (
        isinstance(value, torch.Tensor)
        and type(value).__torch_dispatch__ is torch.Tensor.__torch_dispatch__
        and value.layout == torch.strided
        and not (value.is_meta or value.is_nested or value.is_quantized)
        and value.device.type not in ("lazy", "xla")
    )


def written_by(func: Any, args: Any, kwargs: Any) -> list[Any]:
    given = [
        args[i] if i < len(args) else kwargs.get(argument.name)
        for i, argument in enumerate(func._schema.arguments)
        if argument.alias_info and argument.alias_info.is_write
    ]
    return [tensor for tensor in tree_leaves(given) if is_plain(tensor)]


def _finite(number: Any) -> float:
    return float(number) if math.isfinite(number) else 0.0


def _largest(tensor: Any) -> float:
    is_number = tensor.numel() and tensor.dtype != torch.bool
    return _finite(tensor.abs().max().item()) if is_number else 0.0


def _typical(tensor: Any) -> float:
    return _finite(torch.linalg.vector_norm(tensor).item() / math.sqrt(max(tensor.numel(), 1)))


def _summed(name: str, floats: list[Any], result: Any) -> tuple[float, float]:
    """How many terms an operator adds up for each element, and how large their sum would be."""
    first, size = floats[0], max(result.numel(), 1)
    if name in _PRODUCTS and len(floats) > 1:
        left, right = floats[-2:]
        return left.shape[-1], _typical(left) * _typical(right) * math.sqrt(left.shape[-1])
    if name.startswith("convolution") and len(floats) > 1:
        count = max(floats[1].numel(), first.numel() * ("backward" in name))
        count //= max(floats[1].shape[0], 1)
        return count, _typical(first) * _typical(floats[1]) * math.sqrt(count)
    if name.startswith("_fft"):  # each element sums all terms, and these cancel in most
        return max(first.shape), _typical(result)
    count = first.numel() // size
    if first.shape == result.shape:
        count = max(first.shape, default=1)
    if name.startswith("multilabel_margin"):  # a term for each pair of classes
        count *= max(first.shape, default=1)
    if name in _SUMS:
        return count, _typical(first) * math.sqrt(count)
    if any(word in name for word in _MEANS):
        is_signed = name == "mean" or "backward" in name
        return count, _typical(first) * is_signed
    return 1, 0.0


def _as_if_distinct(count: float, floats: list[Any]) -> float:
    """Equal terms are all rounded the same way, so their errors add up like those of many more."""
    if count <= 36:
        return count
    starts = (x.flatten()[:_LONGEST_CHAIN].real for x in floats)
    distinct = max(1, *(len(start.unique()) for start in starts))
    return max(count, (min(count, _LONGEST_CHAIN) / 6) ** 2 / distinct)


def _centred(name: str, floats: list[Any], results: list[Any]) -> list[float]:
    """The terms of each result of an operator that subtracts a mean, whose own error stays."""
    if not floats or not (name in _SPREADS or _NORMS.search(name)):
        return []
    size = _typical(floats[0])
    if name.startswith("std"):
        return [size, size]
    if name.startswith("var"):
        epsilon = torch.finfo(torch.float32).eps
        return [size * (math.sqrt(_largest(results[0])) + size * epsilon), size]
    return [size * _largest(results[2]), size]  # which is one over the deviation


def _coarsest(operands: list[Any]) -> float:
    """An operator may compute in any of its operands' dtypes, as a loss does in its input's."""
    return max((torch.finfo(x.dtype).eps for x in operands if x.dtype in _WIDER), default=0.0)


def _amplified(func: Any, call: Any, terms: float, result: Any) -> float:
    """The terms of a sum, after a steep function of it, such as `exp`.

    It is the least slope of all elements, to both sides, so a step or one large element excuses
    nothing. Many elements need none of this, since the baseline is not lucky in all.
    """
    (operand, *others), named = call
    is_unary = torch.Tag.pointwise in func.tags and not any(map(is_plain, others))
    if not (terms and is_unary and result.numel() <= _FEW_ELEMENTS) or func._schema.is_mutable:
        return 0.0
    if not (operand.is_floating_point() and result.is_floating_point()):
        return 0.0
    step = terms * float(torch.finfo(torch.float32).eps)
    moved = (func(operand + side, *others, **named) - result for side in (step, -step))
    return float(min(change.abs().min() for change in moved)) / step * terms


class WithinCalls(TorchDispatchMode):  # type: ignore[misc]
    """A mode that acts in compiled calls and backward passes, and leaves subclasses to unwrap."""

    supports_higher_order_operators = True

    def __init__(self, everywhere: bool = False) -> None:
        super().__init__()
        self.is_active = everywhere

    @contextlib.contextmanager
    def acting(self) -> Iterator[None]:
        was_active, self.is_active = self.is_active, True
        try:
            yield
        finally:
            self.is_active = was_active

    def _acting_in(self, body: Any) -> Callable[..., Any]:
        def call(*args: Any) -> Any:
            with self:
                return body(*args)

        return call

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if isinstance(func, torch._ops.HigherOrderOperator) and func.name() in _CONTROL_FLOW:
            args = [self._acting_in(x) if callable(x) else x for x in args]
        # DTensor tries each operator on fake tensors, which belong to a mode below this one.
        if not isinstance(func, torch._ops.OpOverload) or FakeTensor in types:
            return func(*args, **kwargs)
        if any(kind.__torch_dispatch__ is not torch.Tensor.__torch_dispatch__ for kind in types):
            return NotImplemented
        if func.is_view or torch.Tag.inplace_view in func.tags:
            return func(*args, **kwargs)
        name = func.overloadpacket.__name__
        is_random = torch.Tag.nondeterministic_seeded in func.tags and "attention" not in name
        computes = func.namespace == "aten" and not is_random and "empty" not in name
        return self.run(func, name.rstrip("_") if computes else "", args, kwargs)

    def run(self, func: Any, name: str, args: Any, kwargs: Any) -> Any:
        """`name` is empty for an operator that must not be run twice or tampered with."""
        raise NotImplementedError


class Shadowing(WithinCalls):
    """Outside calls, only what comes from a shadow gets one."""

    def __init__(self, everywhere: bool = False) -> None:
        super().__init__(everywhere)
        self._shadows: weakref.WeakKeyDictionary[Any, _Shadow] = weakref.WeakKeyDictionary()
        self._scalars: dict[float, tuple[Any, Precision]] = {}

    def of(self, value: Any) -> tuple[Any, Precision] | None:
        """The shadow of a tensor, or of a float that was read from one."""
        if type(value) is float:
            return self._scalars.get(value)
        shadow = self._shadows.get(value.untyped_storage()) if is_plain(value) else None
        if shadow is None or shadow.dtype != value.dtype or value.is_conj() or value.is_neg():
            return None
        if shadow.elements.numel() * value.element_size() != value.untyped_storage().nbytes():
            return None
        view = shadow.elements.as_strided(value.shape, value.stride(), value.storage_offset())
        return view, shadow.precision

    def _keep(self, tensor: Any, wide: Any, precision: Precision) -> None:
        if tensor.is_conj() or tensor.is_neg() or wide.shape != tensor.shape:
            return
        storage = tensor.untyped_storage()
        if self.of(tensor) is None:
            whole = tensor.as_strided((storage.nbytes() // tensor.element_size(),), (1,), 0)
            elements = whole.to(_WIDER.get(tensor.dtype, tensor.dtype), copy=True)
        else:
            elements, _, earlier = self._shadows[storage]
            if tensor.numel() < elements.numel():
                precision = Precision(*map(max, precision, earlier))
        elements.as_strided(tensor.shape, tensor.stride(), tensor.storage_offset()).copy_(wide)
        self._shadows[storage] = _Shadow(elements, tensor.dtype, precision)

    def _widener(self, name: str, operands: list[Any]) -> Callable[[Any], Any]:
        def widen(value: Any) -> Any:
            if isinstance(value, torch.Tensor):
                known = self.of(value)
                # Always a copy: some operators write to operands that their schemas call constant.
                return (known or [value])[0].to(_WIDER.get(value.dtype, value.dtype), copy=True)
            if type(value) is float and name in _ROUNDING_SCALARS and operands[0].dtype in _WIDER:
                return torch.tensor(value, dtype=operands[0].dtype).item()
            return _WIDER.get(value, value) if isinstance(value, torch.dtype) else value

        return widen

    @staticmethod
    def _precision(name: str, known: Any, floats: list[Any], real: Any, wide: Any) -> Precision:
        epsilon = max((precision.epsilon for _, precision in known), default=0.0)
        length = max((precision.length for _, precision in known), default=1.0)
        if not (real.is_floating_point() or real.is_complex()):
            return Precision(epsilon, 0.0, length)
        count, summed = _summed(name, floats, wide) if floats else (1, 0.0)
        terms, size = 0.0, _largest(wide)
        for operand, precision in known:
            growth = size / (_largest(operand) or size or 1) if precision.terms and size else 1
            if name in _SUMS or name in _CANCELLING:  # errors stay, whatever becomes of the value
                growth = math.sqrt(count)
            elif name not in _SCALING:
                growth = min(growth, 1)
            terms = max(terms, precision.terms * growth)
        if floats:
            # Larger operands cancel alike on both sides, since their order is not free.
            cancelled = min(max(map(_largest, floats)), 1) if name in _CANCELLING else 0
            terms = max(terms, summed, cancelled)
            length = max(length, _as_if_distinct(count, floats))
        return Precision(max(epsilon, torch.finfo(real.dtype).eps), _finite(terms), length)

    def run(self, func: Any, name: str, args: Any, kwargs: Any) -> Any:
        operands = [x for x in tree_leaves((args, kwargs)) if isinstance(x, torch.Tensor)]
        written = written_by(func, args, kwargs) if func._schema.is_mutable else []
        known = [found for found in map(self.of, operands) if found]
        is_cast = name == "_to_copy" and kwargs.get("dtype") in _WIDER
        starts = self.is_active and (name not in MOVERS or is_cast)
        wide_call = None
        if name and operands and (known or starts) and all(map(is_plain, operands)):
            wide_call = tree_map(self._widener(name, operands), (args, kwargs))
        result = func(*args, **kwargs)
        try:
            if wide_call is not None:
                self._follow(func, name, wide_call, known, operands, result)
                return result
        except (RuntimeError, IndexError, TypeError, ValueError):
            pass  # not every operator has a float64 form
        for tensor in written:
            self._shadows.pop(tensor.untyped_storage(), None)
        if known and func.namespace != "aten":
            self._carry(known, result)
        return result

    def _carry(self, known: Any, result: Any) -> None:
        """A collective cannot run twice, but what went into its operands is still known."""
        precision = Precision(*map(max, Precision(), *(found[1] for found in known)))
        for real in tree_leaves(result):
            is_float = is_plain(real) and real.dtype in _WIDER and real.numel()
            if is_float and self.of(real) is None:
                self._keep(real, real, precision)

    def _follow(
        self, func: Any, name: str, call: Any, known: Any, operands: list[Any], result: Any
    ) -> None:
        given = tree_leaves(call)
        floats = [x for x in given if is_plain(x) and (x.is_floating_point() or x.is_complex())]
        if func._schema.is_mutable:
            floats = [tensor.clone() for tensor in floats]
        wide = func(*call[0], **call[1])
        if type(result) is float and known and len(self._scalars) < _MOST_SCALARS:
            self._scalars[result] = (torch.tensor(wide, dtype=torch.float64), known[0][1])
        storages = [] if func._schema.is_mutable else [x.untyped_storage() for x in operands]
        twins = tree_leaves(wide)
        centred = itertools.chain(_centred(name, floats, twins), itertools.repeat(0.0))
        coarsest = 0.0 if name in MOVERS else _coarsest(operands)
        for real, twin, terms in zip(tree_leaves(result), twins, centred):
            if is_plain(real) and real.numel() and real.untyped_storage() not in storages:
                found = self._precision(name, known, floats, real, twin)
                if len(known) == 1 and name not in MOVERS:
                    terms = max(terms, _amplified(func, call, known[0][1].terms, twin))
                least = Precision(coarsest * real.is_floating_point(), _finite(terms))
                self._keep(real, twin, Precision(*map(max, found, least)))
        if result is None:  # as from the _foreach operators
            for tensor in operands:
                self._shadows.pop(tensor.untyped_storage(), None)
