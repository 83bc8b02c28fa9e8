"""Chains that compilers recognise and replace, and their near misses."""

from __future__ import annotations

from typing import Any

import torch

from .draft import Call, Draft, Layer
from .workshop import Piece, Workshop

_ACTIVATIONS = ("relu", "gelu", "silu", "hardswish", "hardtanh", "leaky_relu", "sigmoid", "tanh")
_LENGTHS = (1, 2, 3, 4, 5, 8, 17)


def _step(draft: Draft, shop: Workshop, callee: str, *args: Any, **kwargs: Any) -> Any:
    return shop.calling(draft, Call(callee, args, kwargs)).results[0]


def _dtype(shop: Workshop) -> Any:
    return shop.pick([torch.float32] * 4 + [torch.float64, torch.bfloat16, torch.float16])


def _activate(draft: Draft, shop: Workshop, value: Any) -> None:
    if shop.chance(0.6):
        _step(draft, shop, f"torch.nn.functional.{shop.pick(_ACTIVATIONS)}", value)


def _attention(draft: Draft, shop: Workshop) -> None:
    dtype = _dtype(shop)
    batch, heads, asked, known, width = (shop.pick(_LENGTHS[:-1]) for _ in range(5))
    is_permuted = shop.chance(0.3)
    operands = []
    for length in (asked, known, known):
        shape = (batch, length, heads, width) if is_permuted else (batch, heads, length, width)
        operand = shop.add_input(draft, shop.data(shape, dtype))
        operands.append(
            _step(draft, shop, ".permute", operand, 0, 2, 1, 3) if is_permuted else operand
        )
    query, key, value = operands
    scores = _step(
        draft, shop, "torch.matmul", query, _step(draft, shop, ".transpose", key, -2, -1)
    )
    scores = _step(draft, shop, shop.pick([".div", ".mul"]), scores, shop.pick([3.0, 0.5, 2, -2.0]))
    mask_shape = shop.pick([(asked, known), (batch, 1, 1, known), (batch, heads, asked, known)])
    if shop.chance(0.3):
        scores = _step(
            draft, shop, ".add", scores, shop.add_input(draft, shop.data(mask_shape, dtype))
        )
    elif shop.chance(0.3):
        mask = shop.add_input(draft, shop.data(mask_shape, torch.bool))
        scores = _step(draft, shop, ".masked_fill", scores, mask, shop.pick([-torch.inf, -1e4]))
    weights = _step(draft, shop, ".softmax", scores, dim=shop.pick([-1, -1, -1, 3, 2, 1]))
    _step(draft, shop, "torch.matmul", weights, value)


def _convolution(draft: Draft, shop: Workshop) -> None:
    dtype, rank, groups = _dtype(shop), shop.pick([1, 2, 2, 2, 3]), shop.pick([1, 1, 2])
    given, made = (groups * shop.pick([1, 2, 3, 9]) for _ in range(2))
    options = {
        "stride": shop.pick([1, 1, 2]),
        "padding": shop.pick([0, 1]),
        "groups": groups,
        "bias": shop.chance(0.6),
    }
    kind = shop.pick(["Conv", "Conv", "ConvTranspose"])
    convolution = Call(f"torch.nn.{kind}{rank}d", (given, made, shop.pick([1, 2, 3])), options)
    norms = [
        Call(f"torch.nn.{name}Norm{rank}d", (made,), {}) for name in ("Batch", "Batch", "Instance")
    ]
    norm = shop.pick([*norms, Call("torch.nn.GroupNorm", (groups, made), {})])
    shape = (shop.pick([1, 2, 3]), given, *(shop.pick([3, 4, 5, 7]) for _ in range(rank)))
    value = shop.add_input(draft, shop.data(shape, dtype))
    is_training = shop.chance(0.5)
    for constructor in (convolution, norm):
        name = shop.name("layer")
        draft.layers[name] = Layer(constructor, dtype, is_training, constructor is norm)
        value = _step(draft, shop, name, value)
    _activate(draft, shop, value)


def _product(draft: Draft, shop: Workshop) -> None:
    dtype = shop.pick([_dtype(shop)] * 5 + [torch.int64])
    rows, inner, columns = (shop.pick(_LENGTHS) for _ in range(3))
    batch = shop.pick([(), (), (2,), (1,)])

    def product() -> Any:
        left = shop.add_input(draft, shop.data((*batch, rows, inner), dtype))
        right = shop.add_input(draft, shop.data((inner, columns), dtype))
        return _step(draft, shop, "torch.matmul", left, right)

    value = product()
    shape = shop.pick([(columns,), (rows, columns), (rows, 1), (), (2, rows, columns)])
    bias_dtype = dtype if shop.chance(0.8) else _dtype(shop)
    bias = product() if shop.chance(0.25) else shop.add_input(draft, shop.data(shape, bias_dtype))
    options = {"alpha": 2} if shop.chance(0.2) else {}
    operands = shop.pick([(value, bias), (bias, value)])
    total = _step(draft, shop, shop.pick(["torch.add"] * 3 + ["torch.sub"]), *operands, **options)
    _activate(draft, shop, total)


def _split_and_join(draft: Draft, shop: Workshop) -> None:
    lengths = [shop.pick([1, 2, 3]) for _ in range(shop.pick([2, 3]))]
    axis, shape = shop.pick([0, 1, -1]), [shop.pick([2, 6]), shop.pick([2, 6])]
    shape[axis] = sum(lengths)
    whole = shop.add_input(draft, shop.data(shape, _dtype(shop)))
    parts = _step(draft, shop, "torch.split", whole, lengths, axis)
    order = shop.draw.sample(range(len(lengths)), shop.pick([len(lengths), len(lengths), 2]))
    order = sorted(order) if shop.chance(0.5) else order
    pieces = [_step(draft, shop, "[]", parts, index) for index in order]
    if shop.chance(0.4):
        pieces = [_step(draft, shop, "torch.tanh", piece) for piece in pieces]
    _step(draft, shop, "torch.cat", pieces, shop.pick([axis, axis, 0, 1]))


# Each writes a whole body into an empty draft.
PIECES = (
    Piece("graph.attention", "scaled products around a softmax", 0.015, _attention),
    Piece("graph.convolution", "a convolution, a norm and an activation", 0.015, _convolution),
    Piece("graph.product", "a matrix product with a bias", 0.015, _product),
    Piece("graph.split", "a split whose parts are joined again", 0.01, _split_and_join),
)
