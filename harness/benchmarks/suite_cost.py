"""CPU time of a suite under Lockstep, against a fresh Python process for each case.

Usage: suite_cost.py LOCKSTEP PYTHON PATH...

The fresh process runs the program eagerly, then compiled, and compares nothing. Lockstep also
observes, compares and repeats every divergence. Cases with ranks are left out of both.
"""

from __future__ import annotations

import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

FRESH_PROCESS = """
import contextlib, functools, sys, torch
source = sys.stdin.read()
compiler = functools.partial(torch.compile, backend="aot_eager")
for torch.compile in (lambda f=None, **_: (lambda f: f) if f is None else f), compiler:
    with contextlib.suppress(Exception):
        exec(source, {"DEVICE": "cpu", "__name__": "__main__"})
"""


def cpu_seconds(command: list[str], text: str = "") -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = {**os.environ, "OMP_NUM_THREADS": "1"}
    subprocess.run(command, input=text, text=True, capture_output=True, env=environment)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(lockstep: str, python: str, *paths: str) -> None:
    listing = subprocess.check_output([lockstep, "list", *paths], text=True)
    files = sorted({line.split("\t")[1] for line in listing.splitlines()})
    files = [file for file in files if "\nranks:" not in Path(file).read_text()]
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "results.json"
        options = ["--target", "torch:aot_eager", "--python", python, "--jobs", "1"]
        warm = cpu_seconds([lockstep, "run", *files, *options, "--json", str(output)])
        results = json.loads(output.read_text())["results"]
    fresh = sum(cpu_seconds([python, "-c", FRESH_PROCESS], result["source"]) for result in results)
    print(f"{len(results)} cases: Lockstep {warm:.1f} CPU s, fresh processes {fresh:.1f} CPU s")
    print(f"{fresh / warm:.1f} times less")


if __name__ == "__main__":
    main(*sys.argv[1:])
