"""A forked child: runs the programs that the harness sends until it is killed."""

from __future__ import annotations

import contextlib
import importlib
import os
import sys
from pathlib import Path
from typing import Any

import torch
import torch._dynamo

from . import devices, view
from .program import run_program
from .wire import Channel, Message


def _global_state() -> tuple[Any, ...]:
    """What survives `torch._dynamo.reset()` and would leak into the next program."""
    hooks = vars(torch.nn.modules.module)
    return (
        os.readlink("/proc/self/cwd"),
        torch.is_grad_enabled(),
        torch.is_inference_mode_enabled(),
        torch.is_autocast_cpu_enabled(),
        torch.get_default_dtype(),
        torch.are_deterministic_algorithms_enabled(),
        torch._C._len_torch_dispatch_stack(),
        torch._C._len_torch_function_stack(),
        torch._C._dispatch_tls_local_include_set().raw_repr(),
        torch._C._dispatch_tls_local_exclude_set().raw_repr(),
        [bool(table) for name, table in hooks.items() if name.startswith("_global_")],
    )


def _forget_tracing() -> None:
    torch._dynamo.reset()
    if "torch.distributed.tensor" in sys.modules:
        # Its cache holds this program's traced mesh, on which the next backward graph would crash.
        debug = importlib.import_module("torch.distributed.tensor.debug")
        getattr(debug, "_clear_sharding_prop_cache", lambda: None)()


def serve(channel: Channel, settings: Message) -> None:
    with contextlib.suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")  # the case goes before the harness
    plan = channel.receive() or {}
    try:
        files = view.View(plan)  # while this process still has one thread
    except OSError as error:
        channel.send({"error": str(error)})
        return
    channel.send({})
    # PyTorch rebuilds its thread pool on first use after a fork, and aborts if two threads do so.
    torch.set_num_threads(1)
    devices.start(settings["device"])
    if settings["draw_on_cpu"]:
        devices.draw_on_cpu()
    reused = settings["reuse"]
    clean_state = _global_state() if reused else None
    programs = 0
    while request := channel.receive():
        programs += 1
        request["file"] = files.path_of(request["file"])
        if request["ranks"] and programs == 1:
            devices.join_ranks(
                settings["device"], request["rank"], request["ranks"], request["store"]
            )
        backend = settings["backend"] if request["compiles"] else ""
        ending = run_program(
            request, {**settings, "backend": backend}, channel, f"case_{programs}.py"
        )
        ending["reusable"] = reused and _global_state() == clean_state and files.is_untouched()
        if request["is_script"]:  # the modules beside it stay imported
            ending["reusable"] = False
        if request["ranks"] and not torch.distributed.is_initialized():
            ending["reusable"] = False
        channel.send(ending)
        if ending["reusable"] and (backend or settings["adapter"]):
            _forget_tracing()
