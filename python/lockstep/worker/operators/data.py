"""Tensors and arguments as text."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import torch

_MOST_EXACT_VALUES = 128
PERIOD = 61  # a prime, so that rows of no usual length repeat each other
MOST_ELEMENTS = 40_000


class UnfitError(Exception):
    """What was drawn does not suit this program, and is taken back."""


class Code(str):
    """Text that stands in a program as it is, such as a variable's name."""


class Data(NamedTuple):
    shape: tuple[int, ...]
    values: tuple[Any, ...]  # repeated in turn until the shape is full
    dtype: Any
    is_index: bool = False  # its values mean something to the operator, so they stay
    layout: str = ""  # method calls that follow
    wrapper: str = "{}"
    is_tracked: bool = False

    @property
    def is_inexact(self) -> bool:
        return bool(self.dtype.is_floating_point or self.dtype.is_complex)

    def text(self) -> str:
        if math.prod(self.shape) > MOST_ELEMENTS:
            raise UnfitError
        values = list(self.values[: max(math.prod(self.shape), 1)])
        filled = f"filled({spell(self.shape)}, {spell(values)}, {self.dtype})"
        return self.wrapper.format(filled + self.layout) + ".requires_grad_()" * self.is_tracked


def shortened(value: Any) -> Any:
    """With few digits. Equal values stay equal, so a symmetric matrix stays one."""
    if isinstance(value, complex):
        return complex(shortened(value.real), shortened(value.imag))
    return float(f"{value:.3g}") if isinstance(value, float) else value


def data_of(tensor: Any, is_index: bool = False) -> Data:
    if tensor.layout != torch.strided or tensor.is_meta or tensor.numel() > MOST_ELEMENTS:
        raise UnfitError
    flat = tensor.detach().flatten()
    values = (flat if len(flat) <= _MOST_EXACT_VALUES else flat[:PERIOD]).tolist()
    return Data(tuple(tensor.shape), tuple(map(shortened, values or [1])), tensor.dtype, is_index)


def _spell_float(value: float) -> str:
    if math.isnan(value):
        return "torch.nan"
    return repr(float(value)).replace("inf", "torch.inf")


def spell(value: Any) -> str:
    if isinstance(value, Code):
        return str(value)
    if isinstance(value, Data):
        return value.text()
    if isinstance(value, torch.device) or (isinstance(value, str) and value == "cpu"):
        return "DEVICE"
    if isinstance(value, float):
        return _spell_float(value)
    if isinstance(value, complex):
        return f"complex({_spell_float(value.real)}, {_spell_float(value.imag)})"
    if value is None or value is ... or type(value) in (bool, int, str):
        return "..." if value is ... else repr(value)
    if isinstance(value, (torch.dtype, torch.memory_format, torch.layout)):
        return str(value)
    if isinstance(value, list):
        return f"[{', '.join(map(spell, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(spell, value))}{',' * (len(value) == 1)})"
    if isinstance(value, slice):
        return f"slice{spell((value.start, value.stop, value.step))}"
    raise UnfitError


def mapped(value: Any, change: Any) -> Any:
    """Arguments, with `change` applied to all that is no list, tuple or dict."""
    if isinstance(value, dict):
        return {key: mapped(item, change) for key, item in value.items()}
    if isinstance(value, (list, tuple)) and not isinstance(value, Data):
        items = [mapped(item, change) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return change(value)
