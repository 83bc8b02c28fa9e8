"""Runs a program eagerly, in this process."""

from __future__ import annotations

import functools
import random
from types import CodeType
from typing import Any, Callable, Dict

import torch
from torch._subclasses.fake_tensor import FakeTensorMode

Variables = Dict[str, Any]


def only_traced(function: Any) -> Any:
    """Runs on shapes alone, as a compiler first does."""

    def call(*args: Any) -> Any:
        with FakeTensorMode(allow_non_fake_inputs=True) as mode:
            return function(*map(mode.from_tensor, args))

    return call


@functools.lru_cache(maxsize=8)
def _code_of(source: str) -> CodeType:
    """A draft is run several times over."""
    return compile(source, "program", "exec", dont_inherit=True)


def run_eagerly(source: str, given: Variables, around: Callable[[Any], Any] | None = None) -> Any:
    """Returns its variables. What the program compiles passes through `around` instead."""
    variables: Variables = {"__name__": "program", "DEVICE": "cpu", **given}

    def not_compile(function: Any = None, **_: Any) -> Any:
        if function is None:
            return not_compile
        is_programs = getattr(function, "__globals__", None) is variables
        return around(function) if around and is_programs else function

    # As in a worker, so that layers start with the same weights.
    torch.default_generator.manual_seed(0)
    random.seed(0)
    real_compile, torch.compile = torch.compile, not_compile
    try:
        exec(_code_of(source), variables)
    finally:
        torch.compile = real_compile
    return variables
