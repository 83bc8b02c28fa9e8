"""ExecuTorch, with XNNPACK for what that takes and the portable kernels for the rest."""

from __future__ import annotations

import importlib
from typing import Any


class ExecuTorch:
    packages = (
        *("executorch", "torchao", "flatbuffers", "ruamel.yaml", "tabulate", "pandas"),
        *("python-dateutil", "six", "py-cpuinfo", "pyyaml"),
    )
    tracker = "https://github.com/pytorch/executorch/issues"
    refusals = (
        ("SpecViolationError", ""),
        ("NotImplementedError", ""),
        ("InternalError", "Unsupported control flow"),
        ("RuntimeError", "Missing out variants|Missing operator|is not supported|0x:?1[04]\\b"),
    )
    contiguous = True

    def __init__(self) -> None:
        def module(name: str) -> Any:
            return importlib.import_module(f"executorch.{name}")

        self.exir = module("exir")
        self.passes = module("exir.passes.init_mutable_pass")
        self.xnnpack = module("backends.xnnpack.partition.xnnpack_partitioner")
        self.runtime = module("runtime").Runtime
        module("extension.pybindings.portable_lib")._unsafe_reset_threadpool(1)

    def compile(self, program: Any) -> Any:
        partitioners = [self.xnnpack.XnnpackPartitioner()]
        edge = self.exir.to_edge_transform_and_lower(program, partitioner=partitioners)
        # Without this pass, a buffer that is written starts as garbage.
        passes = [self.passes.InitializedMutableBufferPass([""])]
        binary = edge.to_executorch(self.exir.ExecutorchBackendConfig(passes=passes)).buffer
        loaded = self.runtime.get().load_program(binary)
        method = loaded.load_method("forward")
        # The method does not keep its program alive.
        return lambda *inputs, kept=(binary, loaded): method.execute(list(inputs))
