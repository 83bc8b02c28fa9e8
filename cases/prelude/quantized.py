import torch
from torch.utils._pytree import tree_map_only

class Quantized(torch.Tensor):
    """Looks like float32 and holds int8 codes with a scale. Operators give plain tensors."""

    @staticmethod
    def __new__(cls, codes, scale):
        return torch.Tensor._make_wrapper_subclass(
            cls, codes.shape, dtype=scale.dtype, device=codes.device)

    def __init__(self, codes, scale):
        self.codes = codes
        self.scale = scale

    def __repr__(self):
        return "Quantized"

    def __tensor_flatten__(self):
        return ["codes", "scale"], None

    @staticmethod
    def __tensor_unflatten__(parts, meta, size, stride):
        return Quantized(parts["codes"], parts["scale"])

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        if func is torch.ops.aten.detach.default:
            return Quantized(args[0].codes, args[0].scale)
        return func(*tree_map_only(Quantized, lambda t: t.codes * t.scale, args), **(kwargs or {}))

def quantized(codes, scale):
    return Quantized(
        torch.tensor(codes, dtype=torch.int8, device=DEVICE), torch.tensor(scale, device=DEVICE))
