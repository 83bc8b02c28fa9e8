"""torch.export alone: the program, decomposed and run as a module."""

from __future__ import annotations

from typing import Any


class Export:
    packages = ("torch",)
    tracker = "https://github.com/pytorch/pytorch/issues"
    promises = ("input-writes", "state-writes", "input-strides", "signs")

    def compile(self, program: Any) -> Any:
        return program.run_decompositions().module()


class StrictExport(Export):
    strict = True
