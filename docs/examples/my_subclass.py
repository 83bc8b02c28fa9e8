"""A wrapper subclass with a bug, for Lockstep to find."""

import torch
from torch.utils._python_dispatch import return_and_correct_aliasing
from torch.utils._pytree import tree_map_only


class Sealed(torch.Tensor):
    def __new__(cls, payload, label="sealed"):
        layout = payload.shape, payload.stride(), payload.storage_offset()
        return torch.Tensor._make_wrapper_subclass(
            cls, *layout, dtype=payload.dtype, device=payload.device
        )

    def __init__(self, payload, label="sealed"):
        self.payload = payload
        self.label = label

    def __repr__(self):
        return f"Sealed({self.label})"

    def __tensor_flatten__(self):
        return ["payload"], None  # wrong: the label belongs in the metadata

    @staticmethod
    def __tensor_unflatten__(parts, metadata, size, stride):
        return Sealed(parts["payload"])

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        if func is torch.ops.aten.sub.Tensor:
            raise NotImplementedError("Sealed does not subtract")
        plain_args, plain_kwargs = tree_map_only(cls, lambda t: t.payload, (args, kwargs or {}))
        result = func(*plain_args, **plain_kwargs)
        out = tree_map_only(torch.Tensor, lambda t: cls(t, "derived"), result)
        return return_and_correct_aliasing(func, args, kwargs or {}, out)
