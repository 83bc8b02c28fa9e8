"""The float64 run that tells rounding from error.

The program runs as it is, so it draws the same numbers and takes the same branches. Beside each
operator runs its twin in float64, on the shadows of its operands.
"""

from __future__ import annotations

import contextlib
import itertools
import weakref
from typing import Any, Callable, Iterator, NamedTuple

import torch
from torch._subclasses import FakeTensor
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map

from .precision import (
    Precision,
    amplified_terms,
    centred_terms,
    coarsest_epsilon,
    names_in,
    precision_after,
    widened,
)

_WIDER = {
    torch.float16: torch.float64,
    torch.bfloat16: torch.float64,
    torch.float32: torch.float64,
    torch.complex64: torch.complex128,
}
_MOST_SCALARS = 100_000


# These round nothing.
MOVERS = names_in(
    "copy clone _to_copy fill zero cat stack index index_select gather embedding where masked_fill"
    " relu max min amax amin maximum minimum clamp clamp_min clamp_max sort topk neg abs flip roll"
    " repeat constant_pad_nd slice_scatter select_scatter tril triu round floor ceil trunc sign"
    " ones_like zeros_like full_like new_ones new_zeros new_full threshold_backward"
)
# Eager rounds a Python number to the tensor's dtype first, and here that changes the question.
_ROUNDING_SCALARS = names_in("remainder fmod eq ne lt le gt ge")
_CONTROL_FLOW = names_in("cond while_loop scan map_impl")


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
                if "batch_norm" in name:
                    self._follow_statistics(func, args, wide_call[0], known)
                return result
        except (RuntimeError, IndexError, TypeError, ValueError):
            pass  # not every operator has a float64 form
        for tensor in written:
            self._shadows.pop(tensor.untyped_storage(), None)
        if known and func.namespace != "aten":
            self._carry(known, result, "wait_tensor" in func.name())
        return result

    def _carry(self, known: Any, result: Any, has_arrived: bool) -> None:
        """A collective cannot run twice, but what went into its operands is still known.

        Its result holds the right values only once it has been waited for.
        """
        precision = Precision(*map(max, Precision(), *(found[1] for found in known)))
        for real in tree_leaves(result):
            is_float = is_plain(real) and real.dtype in _WIDER and real.numel()
            if is_float and (has_arrived or self.of(real) is None):
                self._keep(real, real, precision)

    def _follow_statistics(self, func: Any, args: Any, wide_args: Any, known: Any) -> None:
        """A batch norm in training updates them, and does not return them."""
        given = dict(zip((x.name for x in func._schema.arguments), zip(args, wide_args)))
        for name in ("mean", "var") if given.get("training", [False])[0] else ():
            real, wide = given.get(f"running_{name}", (None, None))
            if is_plain(real) and real.numel():
                found = precision_after(name, known, wide_args[:1], real, wide)
                centred = centred_terms(name, wide_args[:1], [wide])[:1]
                self._keep(real, wide, widened(found, 0.0, *centred))

    def _amplified(self, func: Any, call: Any, operands: list[Any], wide: Any) -> list[float]:
        if torch.Tag.pointwise not in func.tags or func._schema.is_mutable:
            return []
        pairs = zip(filter(is_plain, tree_leaves(call)), map(self.of, operands))
        return [
            amplified_terms(func, call, operand, found[1].terms, wide)
            for operand, found in pairs
            if found and operand.is_floating_point()
        ]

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
        centred = itertools.chain(centred_terms(name, floats, twins), itertools.repeat(0.0))
        coarsest = 0.0 if name in MOVERS else coarsest_epsilon(operands)
        for real, twin, terms in zip(tree_leaves(result), twins, centred):
            if is_plain(real) and real.numel() and real.untyped_storage() not in storages:
                found = precision_after(name, known, floats, real, twin)
                steep = [] if name in MOVERS else self._amplified(func, call, operands, twin)
                epsilon = coarsest if real.is_floating_point() else 0.0
                self._keep(real, twin, widened(found, epsilon, terms, *steep))
        if result is None:  # as from the _foreach operators
            for tensor in operands:
                self._shadows.pop(tensor.untyped_storage(), None)
