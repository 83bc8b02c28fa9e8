"""What ATen's contracts leave open. A program that depends on it has no one right answer.

Such a program writes to one place twice or to memory that the same operator reads; breaks an
unchecked precondition, as of a sorted sequence; casts a float that its integer cannot hold;
interpolates between integers; may overflow or meet `inf - inf` inside an operator; has a NaN on
which eager's own loops disagree; exposes how the compiler lays out memory; or draws random numbers
twice in a call, or into a tensor that is not contiguous.
"""

from __future__ import annotations

import math
import re
from typing import Any, Callable, Dict

import torch
from torch.utils._pytree import tree_leaves, tree_map

from ..shadow import MOVERS, is_plain

Arguments = Dict[str, Any]  # by their names in the operator's schema

# These weigh or subtract their terms, so one formula meets 0 * inf or inf - inf and one not.
_WEIGHING = re.compile(r"(^|_)(var|std|norm|lerp|grid_sampler|fft|(bi|tri)?(linear|cubic)\dd)($|_)")
_VECTOR = 64  # elements, at most
_SORTED_ARGUMENTS = {"searchsorted": "sorted_sequence", "bucketize": "boundaries"}


class IllPosedError(BaseException):
    """Not an Exception, which the program might catch."""


def arguments_of(func: Any, args: Any, kwargs: Any) -> Arguments:
    return {
        argument.name: args[i]
        if i < len(args)
        else kwargs.get(argument.name, argument.default_value)
        for i, argument in enumerate(func._schema.arguments)
    }


def _is_float(value: Any) -> bool:
    return is_plain(value) and value.is_floating_point() and value.element_size() > 1


def _has_repeats(places: Any) -> bool:
    return bool(places.unique().numel() < places.numel())


def _places(tensor: Any) -> Any:
    return torch.arange(tensor.numel()).view(tensor.shape)


def _writes_twice(name: str, given: Arguments) -> bool:
    if given.get("accumulate") or given.get("reduce"):
        return False
    if name in ("index_put", "_index_put_impl", "_unsafe_index_put"):
        return _has_repeats(torch.ops.aten.index(_places(given["self"]), given["indices"]))
    if name == "scatter" and "src" in given:
        return _has_repeats(_places(given["self"]).gather(given["dim"], given["index"].long()))
    if name == "index_copy":
        return _has_repeats(given["index"])
    if name == "put":
        return _has_repeats(_places(given["self"]).take(given["index"]))
    if name.startswith("max_unpool"):
        planes = given["indices"].flatten(-int(name[-2])).sort().values
        return bool((planes[..., 1:] == planes[..., :-1]).any())
    return False


def _order_of_writes(name: str, func: Any, given: Arguments, result: Any) -> str:
    return "writes to one place twice" if _writes_twice(name, given) else ""


def _preconditions(name: str, func: Any, given: Arguments, result: Any) -> str:
    if name in _SORTED_ARGUMENTS:
        sequence = torch.atleast_1d(given[_SORTED_ARGUMENTS[name]])
        if given.get("sorter") is not None:
            sequence = sequence.gather(-1, given["sorter"])
        if not (sequence[..., 1:] >= sequence[..., :-1]).all() or sequence.isnan().any():
            return "searches a sequence that is not sorted"
    if given.get("assume_unique") and any(map(_has_repeats, filter(is_plain, given.values()))):
        return "assumes that repeated elements are unique"
    if name == "topk" and not given["sorted"]:
        return "leaves the order of its result open"
    if given.get("unsafe"):
        try:
            func(**{**given, "unsafe": False})
        except RuntimeError:
            return "skips a check that its arguments fail"
    return ""


def _conversions(name: str, func: Any, given: Arguments, result: Any) -> str:
    """C++ leaves a float undefined as an integer that cannot hold it."""
    if name not in ("_to_copy", "copy") and given.get("dtype") is None:
        return ""
    source: Any = given.get("src", given.get("self"))
    if not (is_plain(source) and is_plain(result)) or result.dtype == torch.bool:
        return ""
    if result.is_floating_point() or result.is_complex():
        return ""
    if not (source.is_floating_point() or source.is_complex()) or name.endswith("_like"):
        return ""
    values, limits = source.real.double().trunc(), torch.iinfo(result.dtype)
    fits = ((values >= float(limits.min)) & (values < float(limits.max + 1))).all()
    return "" if fits else "converts a float to an integer that cannot hold it"


def _roundings(name: str, func: Any, given: Arguments, result: Any) -> str:
    """Images of bytes are resized in fixed point, and rounded after each axis or at the end."""
    if not (_WEIGHING.search(name) and is_plain(result) and result.dtype == torch.uint8):
        return ""
    image, *others = given.values()
    exact = func(image.double(), *others)
    return "" if torch.allclose(exact, result.double()) else "rounds a weighted sum to an integer"


def _is_huge(tensor: Any) -> bool:
    """Whether its squares overflow. Half precision is summed in float32."""
    is_double = tensor.dtype in (torch.float64, torch.complex128)
    limit = math.sqrt(torch.finfo(torch.float64 if is_double else torch.float32).max) / 1024
    return bool(((tensor.abs().double() > limit) & tensor.isfinite()).any())


def _overflows(name: str, func: Any, given: Arguments, result: Any) -> str:
    """Whether a sum of many overflows, or meets inf - inf, depends on its formula and order."""
    if name in MOVERS or func.is_view:
        return ""
    is_pointwise = torch.Tag.pointwise in func.tags and not _WEIGHING.search(name)
    results = [y for y in tree_leaves(result) if is_plain(y)]
    for x in filter(is_plain, tree_leaves(given)):
        if x.is_complex() and x.dtype != torch.complex32:
            if _is_huge(x) or not x.isfinite().all():
                return "computes with a complex number that is huge or not finite"
        elif x.is_floating_point() and not is_pointwise:
            if _is_huge(x):
                return "combines values whose squares overflow"
            if x.isinf().any() and (
                _WEIGHING.search(name) or any(y.isnan().any() for y in results)
            ):
                return "combines infinities"
    return ""


def _again(func: Any, given: Arguments, change: Callable[[Any], Any]) -> list[Any]:
    """Its results on changed float operands. Empty if it may not run twice, or refuses them."""
    if func._schema.is_mutable or torch.Tag.nondeterministic_seeded in func.tags:
        return []
    changed = tree_map(lambda x: change(x) if _is_float(x) else x, given)
    try:
        return list(filter(_is_float, tree_leaves(func(**changed))))
    except (RuntimeError, IndexError):
        return []


def _inner_overflows(name: str, func: Any, given: Arguments, result: Any) -> str:
    """A compiler with a better formula gets the number, as eager's own float64 kernel does."""
    results = list(filter(_is_float, tree_leaves(result)))
    if name in MOVERS or not any(y.isnan().any() for y in results):
        return ""
    pairs = zip(results, _again(func, given, torch.Tensor.double))
    is_lost = any(y.shape == wide.shape and (y.isnan() & ~wide.isnan()).any() for y, wide in pairs)
    return "gives NaN only for want of precision" if is_lost else ""


def _places_of_nan(name: str, func: Any, given: Arguments, result: Any) -> str:
    if name.startswith("_fft") and given["self"].isnan().any():
        return "may leave a NaN out of imaginary parts that are zero by symmetry"
    if name == "prod" and given["self"].requires_grad and not given["self"].isfinite().all():
        return "has a gradient that depends on whether it divides or multiplies the others"
    is_complex = is_plain(result) and result.dtype in (torch.complex64, torch.complex128)
    computes = name not in MOVERS and not func.is_view
    if is_complex and computes and (result.isinf() & result.isnan()).any():
        return "gives a complex infinity, whose other part is open"
    return ""


def _two_kernels(name: str, func: Any, given: Arguments, result: Any) -> str:
    """Eager's scalar and vector loops do not always treat NaN alike."""
    operands = list(filter(_is_float, tree_leaves(given)))
    if not (name.endswith("_backward") and _is_float(result)):
        return ""
    if any(x.shape != result.shape for x in operands) or not any(x.isnan().any() for x in operands):
        return ""
    dense = _again(func, given, lambda x: x.flatten().repeat(_VECTOR))
    gapped = _again(func, given, lambda x: x.flatten().repeat(_VECTOR).repeat_interleave(2)[::2])
    agree = all(torch.allclose(a, b, 0.1, 0.1, equal_nan=True) for a, b in zip(dense, gapped))
    return "" if agree else "has two answers for NaN in eager itself"


_RULES: tuple[Callable[[str, Any, Arguments, Any], str], ...] = (
    _order_of_writes,
    _preconditions,
    _conversions,
    _roundings,
    _overflows,
    _inner_overflows,
    _places_of_nan,
    _two_kernels,
)


def check(name: str, func: Any, given: Arguments, result: Any) -> None:
    for rule in _RULES:
        if objection := rule(name, func, given, result):
            raise IllPosedError(f"{name} {objection}")
