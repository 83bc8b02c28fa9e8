"""Starts the device and the process group that a program asks for."""

from __future__ import annotations

import importlib
import importlib.util

import torch

# These keep neither PyTorch's strides nor its storage.
FUNCTIONAL_DEVICES = ("lazy", "xla")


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


def join_ranks(device: str, rank: int, ranks: int, store: str) -> None:
    own_gpus = device == "cuda" and torch.cuda.device_count() >= ranks
    if own_gpus:
        torch.cuda.set_device(rank)
    torch.distributed.init_process_group(
        "nccl" if own_gpus else "gloo",
        store=torch.distributed.FileStore(store, ranks),
        rank=rank,
        world_size=ranks,
    )
