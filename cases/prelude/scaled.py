import torch
from torch.utils._pytree import tree_map_only

class Scaled(torch.Tensor):
    @staticmethod
    def __new__(cls, codes, layout):
        return torch.Tensor._make_wrapper_subclass(
            cls, codes.shape, dtype=codes.dtype, device=codes.device)

    def __init__(self, codes, layout):
        self.codes = codes
        self.info = layout

    def __repr__(self):
        return "Scaled"

    def __tensor_flatten__(self):
        return ["codes"], self.info

    @staticmethod
    def __tensor_unflatten__(inner, layout, size, stride):
        return Scaled(inner["codes"], layout)

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        layout = [a for a in args if isinstance(a, Scaled)][0].info
        plain = tree_map_only(Scaled, lambda t: t.codes, args)
        result = func(*plain, **(kwargs or {}))
        return tree_map_only(torch.Tensor, lambda t: Scaled(t, layout), result)

@torch._dynamo.allow_in_graph
def pack(codes, layout):
    return Scaled(codes, layout)
