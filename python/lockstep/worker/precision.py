"""How much rounding an operator's result may hold, as docs/comparison.md describes it."""

from __future__ import annotations

import math
import re
from typing import Any, NamedTuple

import torch
from torch.utils._pytree import tree_map

_FEW_ELEMENTS = 16
_LONGEST_CHAIN = 1024  # longer sums are split, into lanes or in halves


def names_in(text: str) -> frozenset[str]:
    return frozenset(text.split())


_CANCELLING = names_in("add sub rsub addcmul addcdiv lerp")
_SCALING = names_in("mul div")
_PRODUCTS = names_in("mm bmm addmm baddbmm addbmm mv addmv dot vdot linear")
_SUMS = names_in("sum nansum cumsum trace index_add scatter_add embedding_dense_backward")
_MEANS = names_in("mean var std norm softmax loss entropy dist avg_pool logsumexp attention")
_SATURATING = names_in("tanh_backward sigmoid_backward")
_SPREADS = names_in("var var_mean std std_mean")
_NORMS = re.compile(r"native_(layer|group|batch)_norm(_legit)?$")


class Precision(NamedTuple):
    """The twin of `core::Precision`."""

    epsilon: float = 0.0
    terms: float = 0.0
    length: float = 1.0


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
    if name in _SATURATING:  # the gradient, times one less the result or its square
        return 1, _typical(first)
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


def centred_terms(name: str, floats: list[Any], results: list[Any]) -> list[float]:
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


def coarsest_epsilon(operands: list[Any]) -> float:
    """An operator may compute in any of its operands' dtypes, as a loss does in its input's."""
    return max((torch.finfo(x.dtype).eps for x in operands if x.is_floating_point()), default=0.0)


def amplified_terms(func: Any, call: Any, operand: Any, terms: float, result: Any) -> float:
    """The terms of a computed operand, after a steep function of it, such as `exp`.

    It is the least slope of all elements, to both sides, so a step or one large element excuses
    nothing. Many elements need none of this, since the baseline is not lucky in all.
    """
    if result.numel() > _FEW_ELEMENTS or not result.is_floating_point():
        return 0.0
    if not terms and func.overloadpacket.__name__ in _CANCELLING:  # `precision_after` has these
        return 0.0
    epsilon = float(torch.finfo(torch.float32).eps)
    error = operand.abs().clamp_min(terms) * epsilon

    def change(step: Any) -> float:
        args, named = tree_map(lambda x: x + step if x is operand else x, call)
        return _finite((func(*args, **named) - result).abs().min())

    return min(change(error), change(-error)) / epsilon


def precision_after(name: str, known: Any, floats: list[Any], real: Any, wide: Any) -> Precision:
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


def widened(precision: Precision, epsilon: float, *terms: float) -> Precision:
    """With at least this epsilon, and the largest of the terms that are finite."""
    largest = max((precision.terms, *map(_finite, terms)))
    return Precision(max(precision.epsilon, epsilon), largest, precision.length)
