"""How much of PyTorch the programs of `lockstep generate --python PYTHON --out FOLDER` reach.

    PYTHON harness/benchmarks/breadth.py build/lockstep FOLDER FIRST

Operators and layers are those of `--list` that any program calls. ATen operators, dtypes and sizes
are those that the FIRST programs meet inside compiled functions, run eagerly. It needs PyYAML.
"""

from __future__ import annotations

import contextlib
import re
import subprocess
import sys
from pathlib import Path
from typing import Any, Callable

import torch
import yaml
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

sys.path.insert(0, str(Path(__file__).parents[2] / "python"))
from lockstep.worker.operators.rehearsal import run_eagerly

CALL = re.compile(r"\.(?:(linalg|fft|special|masked)\.)?_*(\w+?)_*\(")


class Census(TorchDispatchMode):  # type: ignore[misc]
    supports_higher_order_operators = True

    def __init__(self) -> None:
        super().__init__()
        self.operators: set[str] = set()
        self.tensors: set[tuple[Any, int]] = set()

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if getattr(func, "namespace", "") == "aten":
            self.operators.add(func.overloadpacket.__name__.rstrip("_"))
        self.tensors |= {(x.dtype, x.numel()) for x in tree_leaves(args) if torch.is_tensor(x)}
        return func(*args, **(kwargs or {}))

    def watching(self, function: Any) -> Callable[..., Any]:
        def call(*args: Any) -> Any:
            with self:
                return function(*args)

        return call


def main(lockstep: str, folder: str, first: str) -> None:
    listing = [lockstep, "generate", "--list", "--python", sys.executable]
    listed = set(subprocess.check_output(listing, text=True).split())
    files = sorted(Path(folder).glob("operators-*.yaml"))
    calls = {call for file in files for call in CALL.findall(file.read_text())}
    names = {f"{space}_{name}".lstrip("_") for space, name in calls}
    for family in ("operator", "layer"):
        print(len({f"{family}.{name}" for name in names} & listed), f"{family}s")
    census = Census()
    for file in files:
        if int(file.stem.rpartition("-")[2]) < int(first):
            with contextlib.suppress(Exception):  # it needs ranks, or refuses a dispatch mode
                run_eagerly(yaml.safe_load(file.read_text())["program"], {}, census.watching)
    dtypes, sizes = map(set, zip(*census.tensors))
    print(f"{len(census.operators)} ATen operators, {len(dtypes)} dtypes, {max(sizes)} elements")


if __name__ == "__main__":
    main(*sys.argv[1:])
