"""CPU time of a program in a campaign, against a bare warm loop of export, compile and run.

Usage: adapter_cost.py LOCKSTEP PYTHON TARGET [PROGRAMS]

Each side runs a few programs and then many, and the difference leaves its start-up out.
"""

from __future__ import annotations

import os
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


def start_both(lockstep: str, python: str, target: str, count: int, folder: Path) -> list[int]:
    corpus = folder / f"corpus-{count}"
    corpus.mkdir()
    for number in range(count):
        (corpus / f"p{number}").write_text(PROGRAM.format(size=number + 2))
    ours = [lockstep, "fuzz", "--target", target, "--python", python, "--jobs", "1", "--batch", "1"]
    ours += ["--corpus", str(corpus), "--count", str(count), "--out", f"{folder}/out-{count}"]
    ours += ["--features=-operator,-layer"]
    package = Path(__file__).resolve().parents[2] / "python"
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "PYTHONPATH": str(package)}
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    commands = ours, [python, "-c", BARE, target, str(corpus)]
    return [os.posix_spawnp(line[0], line, environment, file_actions=quiet) for line in commands]


def cpu_seconds(pid: int) -> float:
    """With that of every process that it started."""
    _, status, usage = os.wait4(pid, 0)
    if status:
        sys.exit("a side failed")
    return usage.ru_utime + usage.ru_stime


def main(lockstep: str, python: str, target: str, programs: str = "40") -> None:
    counts = FEW, FEW + int(programs)
    with tempfile.TemporaryDirectory() as folder:
        started = [start_both(lockstep, python, target, count, Path(folder)) for count in counts]
        few, many = ([cpu_seconds(pid) for pid in sides] for sides in started)
    ours, bare = ((late - early) / int(programs) for early, late in zip(few, many))
    print(f"{target}: {ours:.3f} CPU s a program against {bare:.3f} bare, {ours / bare:.2f} times")


if __name__ == "__main__":
    main(*sys.argv[1:])
