import torch
from torch.utils._python_dispatch import return_and_correct_aliasing
from torch.utils._pytree import tree_map_only

class Twin(torch.Tensor):
    """Applies each operator to two inner tensors, and keeps views and in-place results aliased."""

    @staticmethod
    def __new__(cls, left, right):
        return torch.Tensor._make_wrapper_subclass(
            cls, left.shape, strides=left.stride(), storage_offset=left.storage_offset(),
            dtype=left.dtype, device=left.device)

    def __init__(self, left, right):
        self.left = left
        self.right = right

    def __repr__(self):
        return "Twin"

    def __tensor_flatten__(self):
        return ["left", "right"], None

    @staticmethod
    def __tensor_unflatten__(parts, meta, size, stride):
        return Twin(parts["left"], parts["right"])

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        left = func(*tree_map_only(Twin, lambda t: t.left, args), **kwargs)
        right = func(*tree_map_only(Twin, lambda t: t.right, args), **kwargs)
        if isinstance(left, torch.Tensor):
            result = Twin(left, right)
        else:
            result = [Twin(a, b) for a, b in zip(left, right)]
        return return_and_correct_aliasing(func, args, kwargs, result)

def twin(left, right):
    return Twin(torch.tensor(left, device=DEVICE), torch.tensor(right, device=DEVICE))
