"""Grows one call into a graph whose nodes a compiler fuses or rewrites."""

from __future__ import annotations

from typing import Any

import torch
from torch.utils._pytree import tree_leaves

from .data import Code, UnfitError
from .databases import LayerKind
from .draft import Draft
from .variations import SIZES, rename_sizes, replace_name
from .workshop import Piece, Subject, Workshop, results_of

# What the caller does to an input, and what undoes that in the graph, so that indices stay valid.
_PRODUCERS = (
    ("", ".clone()"),
    (".neg()", ".neg()"),
    (".sub(1)", ".add(1)"),
    (".flip(-1)", ".flip(-1)"),
    (".roll(1, -1)", ".roll(-1, -1)"),
    (".mT.contiguous()", ".transpose(-1, -2)"),
    (".movedim(0, -1).contiguous()", ".movedim(-1, 0)"),
    (".repeat_interleave(2, -1)", "[..., ::2]"),
    (".unsqueeze(0)", ".squeeze(0)"),
)
_FLOAT_PRODUCERS = ((".div(2)", ".mul(2)"), (".mul(4)", ".div(4)"))


def first_tensor(draft: Draft) -> tuple[Code, Any]:
    """An expression for the first tensor of the last result, and that tensor."""
    results = results_of(draft)
    value = results[-1] if len(draft.results) > 1 else results
    text = draft.results[-1]
    while isinstance(value, (tuple, list)) and value:
        text, value = f"{text}[0]", value[0]
    if not isinstance(value, torch.Tensor):
        raise UnfitError
    return Code(text), value


def _producer(draft: Draft, shop: Workshop) -> None:
    name = shop.pick(draft.inputs)
    data = draft.inputs[name]
    if "out" in draft.head.kwargs:
        raise UnfitError
    done, undone = shop.pick(_PRODUCERS + _FLOAT_PRODUCERS * (2 * data.is_inexact))
    if data.dtype == torch.bool and done != "":
        done, undone = ".logical_not()", ".logical_not()"
    produced = shop.name("y")
    draft.inputs[name] = data._replace(layout=data.layout + done)
    draft.opening.insert(0, f"{produced} = {name}{undone}")
    replace_name(draft, name, produced)


def _consume(
    draft: Draft, source: Code, tensor: Any, subjects: list[Subject], shop: Workshop
) -> str:
    """Fits a sample of one of these to the tensor. Returns the name of its result."""
    subject = shop.pick(x for x in subjects if tensor.dtype in x.dtypes)
    if subject.name in shop.shares and not shop.chance(shop.shares[subject.name]):
        raise UnfitError
    consumer = shop.sample(subject, tensor.dtype)
    name = shop.pick(list(consumer.inputs)[:1])
    taken = consumer.inputs.pop(name)
    if taken.dtype != tensor.dtype or consumer.head.is_unchecked:
        raise UnfitError
    alike = [other for other, data in consumer.inputs.items() if data.shape == taken.shape]
    if consumer.layers and max(tensor.shape, default=0) > max(SIZES):
        raise UnfitError
    if len(taken.shape) == tensor.dim():
        rename_sizes(consumer, dict(zip(taken.shape, tensor.shape)), bool(consumer.layers), shop)
    for other in alike:
        consumer.inputs[other] = shop.resized(consumer.inputs[other], tensor.shape)
    replace_name(consumer, name, source)
    result = consumer.results.pop()
    consumer.closing = consumer.statements()
    consumer.calls = {}
    draft.join(consumer)
    return result


def _consumers(shop: Workshop) -> list[Subject]:
    fusing = [subject for subject in shop.subjects if subject.fuses]
    return fusing if fusing and shop.chance(0.7) else shop.subjects


def _chain(draft: Draft, shop: Workshop) -> None:
    draft.results[-1] = _consume(draft, *first_tensor(draft), _consumers(shop), shop)


def _shared(draft: Draft, shop: Workshop) -> None:
    source, tensor = first_tensor(draft)
    results = [_consume(draft, source, tensor, _consumers(shop), shop)]
    if shop.chance(0.5):
        draft.results.pop()
        results.append(_consume(draft, source, tensor, _consumers(shop), shop))
    draft.results += results


def _stack(draft: Draft, shop: Workshop) -> None:
    if not draft.layers:
        raise UnfitError
    layers: list[Subject] = [x for x in shop.subjects if isinstance(x, LayerKind)]
    draft.results[-1] = _consume(draft, *first_tensor(draft), layers, shop)


def _overwrite(draft: Draft, shop: Workshop) -> None:
    if draft.has_backward or not any(map(torch.is_tensor, tree_leaves(results_of(draft)))):
        raise UnfitError
    draft.closing.append(f"{shop.pick(draft.inputs)}.fill_(1)")


_STACK = Piece("graph.stack", "layers that feed each other", 0.4, _stack)

PIECES = (
    Piece("graph.producer", "an operand that is computed in the graph", 0.25, _producer),
    _STACK,
    _STACK._replace(chance=0.25),
    Piece("graph.consumer", "another operator or layer on the result", 0.25, _chain),
    Piece("graph.shared", "an intermediate with two uses", 0.1, _shared),
    Piece("graph.overwrite", "an input that is filled after its use", 0.05, _overwrite),
)
