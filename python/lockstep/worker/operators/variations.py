"""Changes to one call, beyond what PyTorch's samples try."""

from __future__ import annotations

import functools
import math
from typing import Any

import torch
from torch.utils._pytree import tree_leaves

from .arguments import DTYPES, vary_argument
from .data import PERIOD, Code, Data, UnfitError, mapped, shortened
from .draft import Draft
from .workshop import Piece, Workshop, results_of

# Around the widths of vectors, which hold from 4 to 64 elements.
SIZES = (1, 1, 2, 3, 7, 8, 9, 16, 17, 19, 33, 37, 67)
_LONG_SIZES = (130, 257, 1031, 2050, 4099, 10007)
_AFTER_OTHER_VALUES = (
    "[None].repeat_interleave(2, 0).index_fill(0, torch.tensor(0, device=DEVICE), 1)[1]"
)
_BOUNDARIES = (0.0, 0.0, 1.0, -1.0, 0.5, -0.5, 1.5, 2.5, 2.0, 3.0, -3.0, 6.0, 20.0, -20.0, 100.0)


def _free_input(draft: Draft, shop: Workshop) -> tuple[str, Data]:
    name = shop.pick(name for name, data in draft.inputs.items() if not data.is_index)
    return name, draft.inputs[name]


def rename_sizes(draft: Draft, sizes: dict[int, int], in_arguments: bool, shop: Workshop) -> None:
    """Sizes that had to agree still do."""

    def renamed(value: Any) -> Any:
        if isinstance(value, Data):
            return shop.resized(value, [sizes.get(size, size) for size in value.shape])
        return sizes.get(value, value) if in_arguments and type(value) is int else value

    if any(call.is_unchecked for call in draft.calls.values()):
        raise UnfitError
    draft.inputs = mapped(draft.inputs, renamed)
    for target, call in draft.calls.items():
        args, kwargs = mapped((call.args, call.kwargs), renamed)
        draft.calls[target] = call._replace(args=args, kwargs=kwargs)
    for name, layer in draft.layers.items():
        built = layer.constructor
        args, kwargs = mapped((built.args, built.kwargs), renamed)
        draft.layers[name] = layer._replace(constructor=built._replace(args=args, kwargs=kwargs))


def _resize(sizes: tuple[int, ...], draft: Draft, shop: Workshop) -> None:
    name, data = _free_input(draft, shop)
    size = shop.pick(sizes)
    if draft.head.is_unchecked:
        raise UnfitError
    if not data.shape or shop.chance(0.4):
        axis = shop.draw.randrange(len(data.shape) or 1)
        shape = (*data.shape[:axis], size, *data.shape[axis + 1 :])
        for name, other in draft.inputs.items():
            if other.shape == data.shape:
                draft.inputs[name] = shop.resized(other, shape)
    else:
        in_arguments = size <= max(SIZES) and shop.chance(0.5)  # or a layer grows huge
        rename_sizes(draft, {shop.pick(data.shape): size}, in_arguments, shop)


def _rank(draft: Draft, shop: Workshop) -> None:
    _, data = _free_input(draft, shop)
    missing = shop.pick([4, 4, 5]) - len(data.shape)
    if missing <= 0 or draft.head.is_unchecked:
        raise UnfitError
    batch = tuple(shop.pick([1, 2, 2, 3]) for _ in range(missing))
    for name, other in draft.inputs.items():
        if len(other.shape) == len(data.shape):
            draft.inputs[name] = shop.resized(other, batch + other.shape)


def _mixed(draft: Draft, shop: Workshop) -> None:
    name = shop.pick(draft.inputs)
    data = draft.inputs[name]
    if len(draft.inputs) < 2 or draft.head.is_unchecked:
        raise UnfitError
    if data.is_index:
        draft.inputs[name] = data._replace(dtype=torch.int32)
    else:
        draft.inputs[name] = shop.data(data.shape, shop.pick(x for x in DTYPES if x != data.dtype))


def _scalar(draft: Draft, shop: Workshop) -> None:
    name, data = _free_input(draft, shop)
    if len(draft.inputs) < 2 or draft.head.is_unchecked:
        raise UnfitError
    if shop.chance(0.3):
        draft.inputs[name] = data._replace(shape=())
        return
    # Some overloads take numbers only in all places at once, as for two bounds.
    others = [x for x in list(draft.inputs)[1:] if not draft.inputs[x].is_index]
    for replaced in others if others and shop.chance(0.5) else [name]:
        own = draft.inputs.pop(replaced).values[0]
        replace_name(draft, replaced, shop.pick([own, 0.7, -2.5, 0.5, 0, 1, 2, 3, -1, -3, True]))


def replace_name(draft: Draft, name: str, value: Any) -> None:
    def replaced(item: Any) -> Any:
        return value if isinstance(item, Code) and item == name else item

    for target, call in draft.calls.items():
        args, kwargs = mapped((call.args, call.kwargs), replaced)
        draft.calls[target] = call._replace(args=args, kwargs=kwargs)


def sprinkle(draft: Draft, name: str, specials: Any, shop: Workshop) -> None:
    values = list(draft.inputs[name].values)
    for position in shop.draw.sample(range(len(values)), len(values) // 3 + 1):
        values[position] = shop.pick(specials)
    draft.inputs[name] = draft.inputs[name]._replace(values=tuple(values))


def _float_input(draft: Draft, shop: Workshop) -> tuple[str, Data]:
    name = shop.pick(name for name, x in draft.inputs.items() if x.dtype.is_floating_point)
    return name, draft.inputs[name]


def _not_finite(draft: Draft, shop: Workshop) -> None:
    specials = shop.pick([[math.nan], [math.inf], [-math.inf], [math.nan, math.inf, -math.inf]])
    sprinkle(draft, _float_input(draft, shop)[0], specials, shop)


def _boundaries(draft: Draft, shop: Workshop) -> None:
    """An operator's own numbers are where it most likely bends."""
    calls = [draft.head, *(layer.constructor for layer in draft.layers.values())]
    given = tree_leaves([(call.args, call.kwargs) for call in calls])
    own = [float(x) * sign for x in given if type(x) in (int, float) for sign in (1, 1, -1)]
    name, data = _free_input(draft, shop)
    specials = [*_BOUNDARIES, *own, *own] if data.is_inexact else [0, 0, 1]
    others = [x for other, x in draft.inputs.items() if other != name and x.dtype == data.dtype]
    if others and shop.chance(0.4):
        specials = list(shop.pick(others).values)
    sprinkle(draft, name, specials, shop)


def _edges(draft: Draft, shop: Workshop) -> None:
    """One element hides no other here, so all kinds of odd values can meet in one call."""
    if not draft.is_elementwise:
        raise UnfitError
    is_small = all(math.prod(data.shape) < PERIOD // 2 for data in draft.inputs.values())
    for name, data in draft.inputs.items():
        edges: list[Any] = [0, 1]
        if data.is_inexact:
            edges = [0.0, -0.0, 1.0, -1.0, 0.5, -2.5]
            edges += [] if data.dtype.is_complex else [math.nan, math.inf, -math.inf]
        elif data.dtype != torch.bool:
            edges += [-1, -3, -8] if data.dtype.is_signed else []
        kept = [edge for edge in edges if shop.chance(0.8)]
        values = [shop.pick(kept if shop.chance(0.7) else data.values) for _ in range(PERIOD)]
        shape = (PERIOD,) if is_small else data.shape
        draft.inputs[name] = data._replace(shape=shape, values=tuple(values))


def _scale(is_huge: bool, draft: Draft, shop: Workshop) -> None:
    name, data = _float_input(draft, shop)
    limits = torch.finfo(data.dtype)
    edge = limits.max / 16 if is_huge else limits.tiny * 1024
    factor = edge ** shop.pick([0.1, 0.25, 0.75, 1.0])
    values = tuple(shortened(value * factor) for value in data.values)
    draft.inputs[name] = data._replace(values=values)


def _limits(draft: Draft, shop: Workshop) -> None:
    name, data = _free_input(draft, shop)
    if data.is_inexact or data.dtype == torch.bool or draft.head.is_unchecked:
        raise UnfitError
    limits = torch.iinfo(data.dtype)
    sprinkle(draft, name, [limits.min, limits.max, limits.max - 1, limits.max // 2 + 1], shop)


def _ties(draft: Draft, shop: Workshop) -> None:
    _, data = _free_input(draft, shop)
    few = [shop.pick(data.values) for _ in range(shop.pick([1, 2, 3]))]
    for name, other in draft.inputs.items():
        if other.dtype == data.dtype and not other.is_index:
            draft.inputs[name] = other._replace(values=tuple(shop.pick(few) for _ in other.values))


def _one_sign(draft: Draft, shop: Workshop) -> None:
    """Shows a reduction that starts from zero, or takes in the zeros of unused lanes."""
    name, data = _free_input(draft, shop)
    if data.dtype.is_complex or data.dtype == torch.bool:
        raise UnfitError
    sign = shop.pick([1, -1]) if data.dtype.is_signed else 1
    draft.inputs[name] = data._replace(values=tuple(sign * (abs(x) or 1) for x in data.values))


def _method(draft: Draft, shop: Workshop) -> None:
    call = draft.head
    if call.callee != f"torch.{call.name}" or not isinstance(call.args[0], Code):
        raise UnfitError
    draft.head = call._replace(callee=f".{call.name}")


def _in_place(draft: Draft, shop: Workshop) -> None:
    call = draft.head
    if not hasattr(torch.Tensor, f"{call.name}_") or not isinstance(call.args[0], Code):
        raise UnfitError
    written = call.args[0]
    if draft.has_backward or shop.chance(0.3):
        written = shop.name("y")
        draft.opening.append(f"{written} = {call.args[0]}.clone()")
    draft.head = call._replace(callee=f".{call.name}_", args=(written, *call.args[1:]))


def _out(draft: Draft, shop: Workshop) -> None:
    call = draft.head
    if draft.has_backward or not call.callee.startswith("torch."):
        raise UnfitError
    leaves = tree_leaves(results_of(draft))
    outs = tuple(shop.add_input(draft, shop.data(y.shape, y.dtype)) for y in leaves)
    draft.head = call._replace(kwargs={**call.kwargs, "out": outs[0] if len(outs) == 1 else outs})


def laid_out(data: Data, shop: Workshop) -> Data:
    """None of these names a size, so the reducer can change any."""
    rank = len(data.shape)
    layouts = [_AFTER_OTHER_VALUES]
    if rank >= 1:
        layouts += [".repeat_interleave(2, -1)[..., ::2]"]
    if rank >= 2:
        layouts += [".mT.contiguous().mT"] * 3 + [".movedim(0, -1).contiguous().movedim(-1, 0)"]
    if rank in (4, 5):
        layouts += [f".contiguous(memory_format=torch.channels_last{'_3d' * (rank == 5)})"] * 6
    if data.dtype.is_complex:
        layouts += [".conj().resolve_conj().conj()"] * 3
    if data.dtype in (torch.float32, torch.float64) and shop.chance(0.2):
        layouts += [".mul(complex(0, -1)).conj().imag"]
    return data._replace(layout=shop.pick(layouts))


def _layout(draft: Draft, shop: Workshop) -> None:
    chosen = shop.pick(draft.inputs)
    for name, data in draft.inputs.items():
        if name == chosen or shop.chance(0.3):
            draft.inputs[name] = laid_out(data, shop)


def _expanded(draft: Draft, shop: Workshop) -> None:
    name, data = _free_input(draft, shop)
    axis = shop.pick(axis for axis, size in enumerate(data.shape) if size > 1)
    sizes = ", ".join(str(size if i == axis else -1) for i, size in enumerate(data.shape))
    shape = (*data.shape[:axis], 1, *data.shape[axis + 1 :])
    draft.inputs[name] = data._replace(shape=shape, layout=f".expand({sizes})")


def _piece(name: str, description: str, chance: float, apply: Any, *given: Any) -> Piece:
    return Piece(f"variation.{name}", description, chance, functools.partial(apply, *given))


_ARGUMENT = _piece("argument", "an optional argument, with another value", 0.4, vary_argument)

# In the order in which they are applied.
PIECES = (
    _ARGUMENT,
    _ARGUMENT._replace(chance=0.2),
    _piece("size", "lengths of 1, and those that end inside a vector", 0.3, _resize, SIZES),
    _piece("long", "lengths of hundreds or thousands", 0.08, _resize, _LONG_SIZES),
    _piece("rank", "four or five dimensions", 0.12, _rank),
    _piece("empty", "a length of 0", 0.03, _resize, (0,)),
    _piece("mixed", "operands of different dtypes", 0.12, _mixed),
    _piece("scalar", "a Python number or 0-d tensor as an operand", 0.15, _scalar),
    _piece("tie", "few distinct values", 0.08, _ties),
    _piece("sign", "values of one sign", 0.08, _one_sign),
    _piece("huge", "values up to the largest", 0.07, _scale, True),
    _piece("tiny", "values down to the smallest normal one", 0.05, _scale, False),
    _piece("boundary", "0, 1, halves, and the call's other numbers as values", 0.3, _boundaries),
    _piece("not_finite", "NaN and infinities", 0.12, _not_finite),
    _piece("edge", "zeros of both signs, NaN and infinities in all operands", 0.4, _edges),
    _piece("limit", "the limits of an integer dtype", 0.4, _limits),
    _piece("in_place", "the in-place form", 0.12, _in_place),
    _piece("out", "the out= form", 0.06, _out),
    _piece("method", "the method in place of the function", 0.1, _method),
    _piece("layout", "transposed, strided, offset, channels-last or conjugate", 0.3, _layout),
    _piece("expanded", "a stride of 0", 0.05, _expanded),
)
