"""Apache TVM's Relax, compiled with LLVM."""

from __future__ import annotations

import importlib
import os
from typing import Any

import torch


class Tvm:
    packages = ("apache-tvm", "apache-tvm-ffi", "ml_dtypes")
    tracker = "https://github.com/apache/tvm/issues"
    refusals = (
        ("NotImplementedError", ""),
        ("Exception", "(?i)unsupported|not supported|only supports?|not support"),
    )

    def __init__(self) -> None:
        os.environ["TVM_NUM_THREADS"] = "1"
        self.tvm = importlib.import_module("tvm")
        self.frontend = importlib.import_module("tvm.relax.frontend.torch")

    def compile(self, program: Any) -> Any:
        built = self.tvm.compile(self.frontend.from_exported_program(program), target="llvm")
        main = self.tvm.relax.VirtualMachine(built, self.tvm.cpu())["main"]

        def run(*inputs: Any) -> list[Any]:
            return self.tensors(main(*map(self.value, inputs)))

        return run

    def value(self, tensor: Any) -> Any:
        """With the alignment and the strides that TVM checks for, also if it is empty."""
        strides = [tensor.shape[axis + 1 :].numel() for axis in range(tensor.dim())]
        fresh = torch.empty_strided(tensor.shape, strides, dtype=tensor.dtype)
        return self.tvm.runtime.from_dlpack(fresh.copy_(tensor))

    def tensors(self, value: Any) -> list[Any]:
        if hasattr(value, "__dlpack__"):
            return [torch.from_dlpack(value)]
        if not hasattr(value, "__len__"):
            return [value]
        return [tensor for part in value for tensor in self.tensors(part)]
