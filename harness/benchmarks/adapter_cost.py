"""CPU time of a program in a campaign, against a bare warm loop of export, compile and run.

Usage: adapter_cost.py LOCKSTEP PYTHON TARGET [PROGRAMS]

Each side runs a few programs and then many, and the difference leaves its start-up out.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from pathlib import Path

FEW = 4
PROGRAM = """\
import torch
layers = [torch.nn.Linear(4, {size}), torch.nn.ReLU(), torch.nn.Linear({size}, 2)]
model = torch.nn.Sequential(*layers).eval()
x = torch.ones(3, 4)
y = torch.compile(model)(x)
"""
BARE = """
import pathlib, sys, torch
from lockstep.worker.adapters import load
adapter = load(sys.argv[1])
torch.compile = lambda model: lambda x: adapter.compile(torch.export.export(model, (x,)))(x)
for file in sorted(pathlib.Path(sys.argv[2]).iterdir()):
    exec(file.read_text(), {})
"""


def cpu_seconds(command: list[str]) -> float:
    """With that of every process that it starts."""
    package = Path(__file__).resolve().parents[2] / "python"
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "PYTHONPATH": str(package)}
    before = os.times()
    subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def both_sides(lockstep: str, python: str, target: str, count: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus")
        corpus.mkdir()
        for number in range(count):
            (corpus / f"p{number}").write_text(PROGRAM.format(size=number + 2))
        options = ["--target", target, "--python", python, "--jobs", "1", "--batch", "1"]
        options += ["--corpus", str(corpus), "--count", str(count), "--out", f"{folder}/out"]
        options += ["--features=-operator,-layer"]
        ours = cpu_seconds([lockstep, "fuzz", *options])
        return ours, cpu_seconds([python, "-c", BARE, target, str(corpus)])


def main(lockstep: str, python: str, target: str, programs: str = "40") -> None:
    few, many = (both_sides(lockstep, python, target, n) for n in (FEW, FEW + int(programs)))
    ours, bare = ((late - early) / int(programs) for early, late in zip(few, many))
    print(f"{target}: {ours:.3f} CPU s a program against {bare:.3f} bare, {ours / bare:.2f} times")


if __name__ == "__main__":
    main(*sys.argv[1:])
