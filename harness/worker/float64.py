"""The float64 run that tells rounding from error, and the trace of the path that it took."""

from __future__ import annotations

import sys
import weakref
import zlib
from types import FrameType
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_map, tree_map_only

_WIDER = {
    torch.float16: torch.float64,
    torch.bfloat16: torch.float64,
    torch.float32: torch.float64,
    torch.complex64: torch.complex128,
}


class Widening(TorchDispatchMode):  # type: ignore[misc]
    """Every new float tensor is float64. Random numbers are drawn as the program asked."""

    def __init__(self) -> None:
        super().__init__()
        self._asked_dtypes: weakref.WeakKeyDictionary[Any, Any] = weakref.WeakKeyDictionary()

    def _widen(self, tensor: Any) -> Any:
        if type(tensor) is not torch.Tensor or tensor.dtype not in _WIDER:
            return tensor
        wide = tensor.to(_WIDER[tensor.dtype])
        self._asked_dtypes[wide.untyped_storage()] = tensor.dtype
        return wide

    def _narrow(self, tensor: Any) -> Any:
        if type(tensor) is not torch.Tensor or tensor.dtype != torch.float64:
            return tensor
        return tensor.to(self._asked_dtypes.get(tensor.untyped_storage(), torch.float32))

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        is_random = torch.Tag.nondeterministic_seeded in func.tags
        if is_random and "attention" not in func.__name__:
            drawn = func(*tree_map_only(torch.Tensor, self._narrow, args), **kwargs)
            if func._schema.is_mutable:
                return args[0].copy_(drawn)
            return tree_map_only(torch.Tensor, self._widen, drawn)
        if args and isinstance(args[0], torch.Tensor) and func is not torch.ops.aten.view.dtype:
            args, kwargs = tree_map(
                lambda x: _WIDER.get(x, x) if isinstance(x, torch.dtype) else x, (args, kwargs)
            )
        result = func(*args, **kwargs)
        if func._schema.is_mutable:
            return result
        return tree_map_only(torch.Tensor, self._widen, result)


class PathTracer:
    """Hashes the instructions that the program's own code runs."""

    def __init__(self, filename: str) -> None:
        self._filename = filename
        self.digest = 0

    def __enter__(self) -> None:
        sys._getframe().f_trace_opcodes = True  # Python 3.12 wants this before the tracer is set
        sys.settrace(self._trace)

    def __exit__(self, *_: object) -> None:
        sys.settrace(None)

    def _trace(self, frame: FrameType, event: str, _: Any) -> Any:
        if frame.f_code.co_filename != self._filename:
            return None
        frame.f_trace_opcodes = True
        if event == "opcode":
            self.digest = zlib.crc32(frame.f_lasti.to_bytes(4, "little"), self.digest)
        return self._trace
