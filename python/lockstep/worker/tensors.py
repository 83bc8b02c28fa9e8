"""Reads one tensor's facts without running any of the program's code."""

from __future__ import annotations

import ctypes
import sys
from typing import Any

import torch

from .devices import FUNCTIONAL_DEVICES
from .wire import Message

_MOST_COPIED_BYTES = 4 << 30
_ALL_MEMORY = ctypes.c_ubyte * (1 << 46)
_Base = torch._C.TensorBase


class TooLargeError(Exception):
    """Past a stated limit of the observer."""


def is_named(value: Any, class_name: str) -> bool:
    """For classes of torch.distributed, which may not be imported."""
    kind = type(value)
    return kind.__name__ == class_name and kind.__module__.startswith("torch.distributed")


def _is_wrapper(tensor: Any) -> bool:
    kind = type(tensor)
    if kind.__torch_dispatch__ is torch.Tensor.__torch_dispatch__:
        return False
    try:
        return hasattr(kind, "__tensor_flatten__") or not _Base.untyped_storage(tensor).data_ptr()
    except RuntimeError:
        return True


def _placement(placement: Any) -> tuple[str, str]:
    if placement.is_partial():
        return "Partial", str(placement.reduce_op)
    kind, _, rest = repr(placement).partition("(")
    return (kind, str(placement.dim)) if kind == "Shard" else (kind, rest[:-1])


def elements_of(tensor: Any) -> memoryview:
    """In row-major order. A view of the tensor's own memory, where that is laid out so."""
    size = _Base.numel(tensor) * _Base.element_size(tensor)
    is_plain = tensor.is_cpu and not (_Base.is_conj(tensor) or _Base.is_neg(tensor))
    if not (is_plain and _Base.is_contiguous(tensor) and _Base.data_ptr(tensor)):
        if size > _MOST_COPIED_BYTES:
            limit = _MOST_COPIED_BYTES >> 30
            raise TooLargeError(f"a tensor of {size} bytes to copy; the limit is {limit} GiB")
        tensor = _Base.detach(tensor).cpu().clone(memory_format=torch.contiguous_format)
    # A type of its own for each size would stay in ctypes' cache for good.
    memory: Any = _ALL_MEMORY.from_address(_Base.data_ptr(tensor))
    memory.owner = tensor
    return memoryview(memory).cast("B")[:size]


def _add_memory(facts: Message, tensor: Any) -> None:
    storage = _Base.untyped_storage(tensor)
    width = _Base.element_size(tensor)
    offset = _Base.storage_offset(tensor)
    last = offset + sum((n - 1) * step for n, step in zip(facts["shape"], facts["strides"]))
    if (last + 1) * width > storage.nbytes():
        raise IndexError("the storage was shrunk under this tensor")  # reading would segfault
    facts.update(storage=storage._cdata, byte_offset=offset * width)


def read_layout(tensor: Any) -> tuple[Message, memoryview | None]:
    """All of `core::TensorFacts` but autograd's part, and the elements."""
    facts: Message = {}
    if is_named(tensor, "AsyncCollectiveTensor"):  # counts as the result that it waits for
        tensor = tensor.trigger_wait()
    if is_named(tensor, "DTensor"):
        facts["placements"] = [_placement(each) for each in tensor.placements]
        facts["mesh"] = str(tensor.device_mesh.mesh.tolist())
    is_wrapper = _is_wrapper(tensor)
    is_dense = tensor.layout == torch.strided and not tensor.is_quantized
    if not is_dense and not is_wrapper:
        tensor = tensor.dequantize() if tensor.is_quantized else tensor.detach().to_dense()
    facts.update(
        dtype=str(tensor.dtype).rpartition(".")[2],
        device=tensor.device.type,
        shape=[n if isinstance(n, int) else -1 for n in _Base.size(tensor)],
        is_view=_Base._is_view(tensor),
    )
    shows_layout = is_dense and facts["device"] not in FUNCTIONAL_DEVICES
    if shows_layout:
        facts["strides"] = [n if isinstance(n, int) else -1 for n in _Base.stride(tensor)]
    if is_wrapper or tensor.is_meta:
        return facts, None
    if 0 in facts["shape"]:
        return facts, memoryview(b"")
    if shows_layout:
        _add_memory(facts, tensor)
    with torch._C._DisableTorchDispatch():
        return facts, elements_of(tensor)


def read_array(array: Any) -> tuple[Message, memoryview] | None:
    """The same for NumPy's numbers, which have no device."""
    if array.dtype.kind not in "biufc" or array.dtype.char in "gG":
        return None
    numpy = sys.modules["numpy"]
    plain = numpy.ascontiguousarray(array, array.dtype.newbyteorder("=")).reshape(-1)
    return {"dtype": array.dtype.name, "shape": array.shape}, memoryview(plain.view("uint8"))
