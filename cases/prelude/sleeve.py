import torch
from torch.utils._pytree import tree_map_only

class Sleeve(torch.Tensor):
    @staticmethod
    def __new__(cls, payload):
        return torch.Tensor._make_wrapper_subclass(
            cls, payload.shape, strides=payload.stride(), dtype=payload.dtype, device=payload.device)

    def __init__(self, payload):
        self.payload = payload

    def __repr__(self):
        return "Sleeve"

    def __tensor_flatten__(self):
        return ["payload"], None

    @staticmethod
    def __tensor_unflatten__(parts, meta, size, stride):
        return Sleeve(parts["payload"])

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        result = func(*tree_map_only(Sleeve, lambda t: t.payload, args), **(kwargs or {}))
        return tree_map_only(torch.Tensor, Sleeve, result)
