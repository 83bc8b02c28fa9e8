"""IREE's LLVM back end, through iree-turbine."""

from __future__ import annotations

import importlib
from typing import Any

import torch

_FLAGS = [
    "--iree-llvmcpu-target-cpu=host",
    "--iree-input-demote-f64-to-f32=false",
    "--mlir-disable-threading",
]


class Iree:
    packages = ("iree-base-compiler", "iree-base-runtime", "iree-turbine", "ml_dtypes", "decorator")
    tracker = "https://github.com/iree-org/iree/issues"
    refusals = (
        ("CompilerToolError", "(?i)error: .*(failed to legalize|unsupported|unimplemented)"),
        ("NotImplementedError", ""),
        ("KeyError", r"^torch\.\w+$"),  # a dtype
    )

    def __init__(self) -> None:
        self.aot = importlib.import_module("iree.turbine.aot")
        self.compiler = importlib.import_module("iree.compiler")
        self.runtime = importlib.import_module("iree.runtime")
        self.bfloat16 = importlib.import_module("ml_dtypes").bfloat16

    def compile(self, program: Any) -> Any:
        program = program.run_decompositions(self.aot.current_aot_decompositions())
        # In a process of its own: the compiler's threads would hang a later fork.
        binary = self.compiler.compile_str(
            str(self.aot.export(program).mlir_module),
            target_backends=["llvm-cpu"],
            input_type="torch",
            extra_args=_FLAGS,
        )
        config = self.runtime.Config("local-sync")
        code = self.runtime.VmModule.copy_buffer(config.vm_instance, binary)
        module = self.runtime.load_vm_module(code, config)
        promised = [node.meta["val"] for node in program.graph.output_node().args[0]]

        def run(*inputs: Any) -> list[Any]:
            values = module.main(*(self.array(tensor.contiguous()) for tensor in inputs))
            values = values if isinstance(values, (tuple, list)) else [values]
            return [self.tensor(*pair) for pair in zip(values, promised[-len(values) :])]

        return run

    def array(self, tensor: Any) -> Any:
        if tensor.dtype != torch.bfloat16:
            return tensor.numpy()
        return tensor.view(torch.int16).numpy().view(self.bfloat16)

    def tensor(self, value: Any, like: Any) -> Any:
        array = value.to_host()
        if array.dtype == self.bfloat16:
            return torch.tensor(array.view("int16")).view(torch.bfloat16)
        tensor = torch.tensor(array)
        # IREE's integers have no sign; the caller is to know it.
        is_unsigned = (tensor.dtype, like.dtype) == (torch.int8, torch.uint8)
        return tensor.view(torch.uint8) if is_unsigned else tensor
