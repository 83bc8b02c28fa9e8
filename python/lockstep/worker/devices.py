"""Starts the device and the process group that a program asks for."""

from __future__ import annotations

import functools
import importlib
import importlib.util
from typing import Any, Callable

import torch
from torch.utils._pytree import tree_leaves, tree_map_only

# These keep neither PyTorch's strides nor its storage.
FUNCTIONAL_DEVICES = ("lazy", "xla")
_RANDOM_FUNCTIONS = (
    "rand",
    "randn",
    "randint",
    "randperm",
    "rand_like",
    "randn_like",
    "randint_like",
    "bernoulli",
    "multinomial",
    "normal",
)
_RANDOM_METHODS = ("uniform_", "normal_", "bernoulli_", "random_", "exponential_")

# What DTensor and compiled graphs call, apart from broadcast and scatter, which gloo stages itself.
_COLLECTIVES = {
    "_c10d_functional": (
        "all_gather_into_tensor",
        "all_gather_into_tensor_coalesced",
        "all_gather_into_tensor_out",
        "all_reduce",
        "all_reduce_",
        "all_reduce_coalesced",
        "all_reduce_coalesced_",
        "all_to_all_single",
        "reduce_scatter_tensor",
        "reduce_scatter_tensor_coalesced",
        "reduce_scatter_tensor_out",
    ),
    "_dtensor": ("shard_dim_alltoall",),
}
_libraries: list[Any] = []  # a kernel is registered for as long as its library lives


def check(device: str, has_gpu: bool) -> None:
    if device == "cuda" and not has_gpu:
        reason = "finds no GPU" if torch.version.cuda else "was built without CUDA"
        raise RuntimeError(f"--device cuda: this PyTorch {reason}")
    if device == "xla" and importlib.util.find_spec("torch_xla") is None:
        raise RuntimeError("--device xla: torch_xla is not installed for this Python")


def start(device: str) -> None:
    """Once in a process, after the fork."""
    if device == "lazy":
        importlib.import_module("torch._lazy.ts_backend").init()
    elif device == "xla":
        importlib.import_module("torch_xla")


def _drawing_on_cpu(draw: Callable[..., Any], is_in_place: bool) -> Callable[..., Any]:
    @functools.wraps(draw)
    def draw_and_move(*args: Any, **options: Any) -> Any:
        device = options.get("device") or getattr(args[0] if args else None, "device", "cpu")
        if torch.device(device).type in ("cpu", "meta") or "out" in options:
            return draw(*args, **options)
        if "device" in options:
            options["device"] = "cpu"
        is_leaf = options.pop("requires_grad", False)
        moved = [x.cpu() if isinstance(x, torch.Tensor) else x for x in args]
        if is_in_place:
            return args[0].copy_(draw(*moved, **options))
        drawn = draw(*moved, **options).to(device)
        return drawn.requires_grad_() if is_leaf else drawn

    return draw_and_move


def draw_on_cpu() -> None:
    """A device has its own generator; against a CPU baseline it must use the CPU's."""
    for name in _RANDOM_FUNCTIONS:
        setattr(torch, name, _drawing_on_cpu(getattr(torch, name), is_in_place=False))
    for name in _RANDOM_METHODS:
        setattr(torch.Tensor, name, _drawing_on_cpu(getattr(torch.Tensor, name), is_in_place=True))
    dropout = torch.nn.functional.dropout

    def drop(x: Any, p: float = 0.5, training: bool = True, inplace: bool = False) -> Any:
        if x.is_cpu or not training or p == 0:
            return dropout(x, p, training, inplace)
        scale = dropout(torch.ones(x.shape, dtype=x.dtype), p).to(x.device)
        return x.mul_(scale) if inplace else x * scale

    torch.nn.functional.dropout = drop


def _on_host(collective: Any, *args: Any, **options: Any) -> Any:
    device = tree_leaves(args)[0].device
    host_args, host_options = tree_map_only(torch.Tensor, torch.Tensor.cpu, (args, options))
    result = collective(*host_args, **host_options)
    parts = [torch.ops._c10d_functional.wait_tensor(part) for part in tree_leaves(result)]
    if not collective._schema.is_mutable:
        return tree_map_only(torch.Tensor, lambda part: part.to(device), result)
    written = options.get("out", args[0])
    for tensor, part in zip(tree_leaves(written), parts):
        tensor.copy_(part)
    return written


def stage_collectives(dispatch_key: str) -> None:
    """gloo's coalesced collectives read a device's memory as if it were the host's.

    See https://github.com/pytorch/pytorch/issues/152645.
    """
    importlib.import_module("torch.distributed._functional_collectives")
    for namespace, names in _COLLECTIVES.items():
        library: Any = torch.library.Library(namespace, "IMPL")
        _libraries.append(library)
        for name in names:
            if collective := getattr(getattr(torch.ops, namespace), name, None):
                library.impl(name, functools.partial(_on_host, collective.default), dispatch_key)


def join_ranks(device: str, rank: int, ranks: int, store: str) -> None:
    own_gpus = device == "cuda" and torch.cuda.device_count() >= ranks
    backend = "nccl" if own_gpus else "gloo"
    if own_gpus:
        torch.cuda.set_device(rank)
    elif device == "cuda":
        # Under a plain "gloo", a mesh may make a group on NCCL, which refuses a shared GPU.
        backend = "cpu:gloo,cuda:gloo"
        stage_collectives("CUDA")
    shared = torch.distributed.FileStore(store, ranks)
    torch.distributed.init_process_group(backend, store=shared, rank=rank, world_size=ranks)
    # A rank that dies on its first line must not take down one that is still connecting.
    shared.set(f"joined/{rank}", "")
    shared.wait([f"joined/{other}" for other in range(ranks)])
