"""CPU time and memory of `lockstep run`, against the bare script.

Usage: script_cost.py LOCKSTEP PYTHON BACKEND SCRIPT [ARGUMENT...]

Memory is the peak, over samples, of the proportional set sizes of all processes together.
"""

from __future__ import annotations

import contextlib
import os
import re
import subprocess
import sys
import time
from pathlib import Path

BARE = """
import functools, runpy, sys, torch
torch.compile = functools.partial(torch.compile, backend=sys.argv[1])
sys.argv = sys.argv[2:]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def resident_mib(pid: int) -> float:
    total = 0.0
    with contextlib.suppress(OSError):  # it has just ended
        sizes = re.findall(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.M)
        total += sum(map(int, sizes)) / 1024
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(resident_mib(int(child)) for child in children.read_text().split())
    return total


def measure(command: list[str]) -> tuple[float, float]:
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "TORCHINDUCTOR_COMPILE_THREADS": "1"}
    # Lockstep gives each program a graph cache of its own, so neither side finds its graph there.
    environment.update(TORCHINDUCTOR_FX_GRAPH_CACHE="0", TORCHINDUCTOR_AUTOGRAD_CACHE="0")
    pid = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL).pid
    peak = 0.0
    while not (ended := os.wait4(pid, os.WNOHANG))[0]:
        peak = max(peak, resident_mib(pid))
        time.sleep(0.1)
    if ended[1]:
        sys.exit(f"{command[0]} failed")
    return ended[2].ru_utime + ended[2].ru_stime, peak


def main(lockstep: str, python: str, backend: str, script: str, *arguments: str) -> None:
    bare = measure([python, "-c", BARE, backend, script, *arguments])
    options = ["--target", f"torch:{backend}", "--python", python, "--", *arguments]
    ours = measure([lockstep, "run", script, *options])
    for name, unit, theirs, own in zip(("CPU", "memory"), ("s", "MiB"), bare, ours):
        print(f"{name}: {own:.1f} {unit} against {theirs:.1f} bare, {own / theirs:.2f} times")


if __name__ == "__main__":
    main(*sys.argv[1:])
