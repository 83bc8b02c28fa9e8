"""PyTorch's own lists of operators and layers, and their samples as calls."""

from __future__ import annotations

import functools
import itertools
import random
from typing import Any, Callable

import numpy
import torch
from torch.overrides import TorchFunctionMode
from torch.testing._internal.common_methods_invocations import op_db
from torch.testing._internal.common_modules import module_db
from torch.testing._internal.opinfo import core as kinds

from .data import UnfitError
from .draft import Call

_MOST_SAMPLES = 150
_WEIGHT_BY_SIZE = {0: 0.15, 1: 0.4}  # the databases are full of these, where little can be wrong
_PREFIXES = ("linalg", "fft", "special", "masked", "signal", "sparse")
_NAMESPACES = ("torch", "torch.nn.functional", "torch.linalg", "torch.special")
_FUSING_KINDS = (kinds.UnaryUfuncInfo, kinds.BinaryUfuncInfo, kinds.ReductionOpInfo)
_LAYER_DTYPES = (torch.float32, torch.float64, torch.float16, torch.bfloat16)


def resolve(dotted: str) -> Any:
    """None if torch has no such name."""
    return functools.reduce(lambda x, name: getattr(x, name, None), dotted.split(".")[1:], torch)


def _seed_samples(seed: int) -> None:
    torch.default_generator.manual_seed(seed)
    random.seed(seed)
    numpy.random.seed(seed)


def _callee_of(func: Any) -> str:
    if isinstance(func, (torch._ops.OpOverload, torch._ops.OpOverloadPacket)):
        return f"torch.ops.{getattr(func, 'overloadpacket', func)}"
    name = func.__name__
    if name == "__get__":
        return f"@{func.__self__.__name__}"
    # `torch.special.polygamma` is named `special_polygamma`.
    for dotted in (*(f"{x}.{name}" for x in _NAMESPACES), f"torch.{name.replace('_', '.', 1)}"):
        if resolve(dotted) is func:
            return dotted
    return "[]" if name == "__getitem__" else f".{name}"


class _Recorder(TorchFunctionMode):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.calls: list[Call] = []

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        self.calls.append(Call(_callee_of(func), args, kwargs or {}))
        return func(*args, **(kwargs or {}))


class Operator:
    def __init__(self, info: Any) -> None:
        self._info = info
        *path, self._last_name = info.name.replace(".default", "").split(".")
        prefix = f"{path[0]}_" if path and path[0] in _PREFIXES else ""
        self.name = f"operator.{prefix}{self._last_name.strip('_')}"
        self.dtypes = sorted(info.supported_dtypes("cpu"), key=str)
        self.is_differentiable = bool(info.supports_autograd)
        self.fuses = isinstance(info, _FUSING_KINDS)
        packet = getattr(torch.ops.aten, self._last_name, None)
        overloads = [getattr(packet, name) for name in packet.overloads()] if packet else []
        tags = {tag for overload in overloads for tag in overload.tags}
        self.is_elementwise = isinstance(info, _FUSING_KINDS[:2]) or torch.Tag.pointwise in tags
        self.is_core = torch.Tag.core in tags
        self.has_errors = info.error_inputs_func is not None

    def _call_of(self, sample: Any) -> Call:
        args = (sample.input, *sample.args)
        callee = f"torch.{self._info.name}".replace("torch.torch.", "torch.")
        if resolve(callee) is self._info.op:
            return Call(callee, args, sample.kwargs)
        # The database wraps this one, so it is spelled as what the wrapper calls.
        recorder = _Recorder()
        with recorder:
            self._info.op(*args, **sample.kwargs)
        named = [x for x in recorder.calls if x.name.strip("_") == self._last_name.strip("_")]
        return (named or recorder.calls)[-1]

    def sample(self, dtype: Any, draw: random.Random) -> Call:
        _seed_samples(draw.getrandbits(31))
        samples = self._info.sample_inputs_func(self._info, "cpu", dtype, False)
        return self._call_of(_one_of(samples, draw))

    def error(self, draw: random.Random) -> Call:
        """A call that eager should reject."""
        _seed_samples(draw.getrandbits(31))
        errors = self._info.error_inputs_func(self._info, "cpu")
        return self._call_of(_one_of(errors, draw).sample_input)


class LayerKind:
    def __init__(self, info: Any) -> None:
        self._info = info
        self.name = f"layer.{info.module_cls.__name__}"
        self.dtypes = list(_LAYER_DTYPES)
        self.is_differentiable = True
        self.fuses = self.is_elementwise = self.is_core = self.has_errors = False

    def sample(self, dtype: Any, is_training: bool, draw: random.Random) -> tuple[Call, Call]:
        """The constructor's call, and one of the layer."""
        _seed_samples(draw.getrandbits(31))
        make: Callable[..., Any] = self._info.module_inputs_func
        samples = make(self._info, "cpu", dtype, requires_grad=False, training=is_training)
        sample = _one_of((x for x in samples if x.forward_input is not None), draw)
        built, called = sample.constructor_input, sample.forward_input
        callee = f"torch.nn.{self._info.module_cls.__name__}"
        return Call(callee, built.args, built.kwargs), Call("", called.args, called.kwargs)


def _one_of(samples: Any, draw: random.Random) -> Any:
    listed = list(itertools.islice(samples, _MOST_SAMPLES))
    if not listed:
        raise UnfitError
    firsts: list[Any] = [getattr(sample, "input", None) for sample in listed]
    weights = [_WEIGHT_BY_SIZE.get(x.numel(), 1) if torch.is_tensor(x) else 1 for x in firsts]
    return draw.choices(listed, weights)[0]


def operators() -> list[Operator]:
    return [operator for operator in map(Operator, op_db) if operator.dtypes]


def layers() -> list[LayerKind]:
    return [LayerKind(info) for info in module_db]
