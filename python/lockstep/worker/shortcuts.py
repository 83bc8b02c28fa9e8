"""Patches that make compiling cheaper and change none of the code that is tested.

A run that confirms a divergence goes without them.
"""

from __future__ import annotations

import contextlib
import functools
import os
import shutil
import sys
from typing import Any, Iterator
from unittest import mock

import torch._dynamo.guards

_ONNX_REGISTRATION = "torch.onnx._internal.exporter._registration"

# g++ formats 2,000 lines of warnings about PyTorch's headers for each kernel, and collects garbage.
_COMPILER_FLAGS = " -w --param ggc-min-heapsize=4000000"
if shutil.which("mold"):
    _COMPILER_FLAGS += " -fuse-ld=mold"


@functools.lru_cache(maxsize=None)
def _only_once(function: Any, *args: Any, **named: Any) -> Any:
    return function(*args, **named)


@functools.lru_cache(maxsize=None)
def _gpus(count: Any, _visible: str | None) -> Any:
    return count()


@contextlib.contextmanager
def taken() -> Iterator[None]:
    with contextlib.ExitStack() as patches:
        # A latency probe that takes a quarter of a small compile, and only feeds a log.
        if hasattr(torch._dynamo.guards, "profile_guard_manager"):
            patches.enter_context(
                mock.patch.object(torch._dynamo.guards, "profile_guard_manager", lambda *_: 0.0)
            )
        # A CUDA build looks for the driver's library for each fake tensor.
        if count_gpus := getattr(torch.cuda, "_device_count_nvml", None):
            patches.enter_context(
                mock.patch.object(
                    torch.cuda,
                    "_device_count_nvml",
                    lambda: _gpus(count_gpus, os.environ.get("CUDA_VISIBLE_DEVICES")),
                )
            )
        # The parts of a cache key, spelled out for a log.
        pickler = getattr(sys.modules.get("torch._inductor.codecache"), "FxGraphCachePickler", None)
        if hasattr(pickler, "debug_lines"):
            patches.enter_context(mock.patch.object(pickler, "debug_lines", lambda *_: []))
        # torch.onnx parses its whole library of operators for each export.
        registry = getattr(sys.modules.get(_ONNX_REGISTRATION), "ONNXRegistry", None)
        if registry is not None:
            kept = staticmethod(functools.partial(_only_once, registry.from_torchlib))
            patches.enter_context(mock.patch.object(registry, "from_torchlib", kept))
        # Export looks up every composite operator by name, for each namespace and each pass.
        export_utils = sys.modules.get("torch._export.utils")
        if look_up := getattr(export_utils, "_materialize_cpp_cia_ops", None):
            once = functools.partial(_only_once, look_up)
            patches.enter_context(mock.patch.object(export_utils, "_materialize_cpp_cia_ops", once))
        builder = sys.modules.get("torch._inductor.cpp_builder")
        run_compiler = getattr(builder, "run_compile_cmd", None)
        if run_compiler is not None:

            def run_faster(command: str, cwd: str) -> None:
                is_kernel = ".main.cpp " in command
                try:
                    run_compiler(command + _COMPILER_FLAGS * is_kernel, cwd)
                except RuntimeError:  # so that an older compiler cannot fail on our flags
                    run_compiler(command, cwd)

            patches.enter_context(mock.patch.object(builder, "run_compile_cmd", run_faster))
        yield
