"""AOTInductor."""

from __future__ import annotations

import importlib
import os
import tempfile
from typing import Any

import torch


class AotInductor:
    packages = ("torch",)
    tracker = "https://github.com/pytorch/pytorch/issues"
    promises = ("input-writes", "input-strides", "signs")

    def __init__(self) -> None:
        importlib.import_module("torch._inductor.compile_fx")

    def compile(self, program: Any) -> Any:
        with tempfile.TemporaryDirectory() as folder:
            package = os.path.join(folder, "program.pt2")
            torch._inductor.aoti_compile_and_package(program, package_path=package)
            return torch._inductor.aoti_load_package(package)
