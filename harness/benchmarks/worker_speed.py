"""A campaign's search, against a bare warm loop over the same programs that observes nothing.

Usage: worker_speed.py LOCKSTEP PYTHON BACKEND COUNT

Both run each program eagerly and compiled, on one core. Start-up and triage are left out of both,
and each has a kernel cache of its own that starts empty. No program has ranks, since the bare loop
is one process.
"""

from __future__ import annotations

import contextlib
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

BARE_LOOP = """
import contextlib, functools, json, sys, time, types, torch
compiler = functools.partial(torch.compile, backend=sys.argv[1])
compiler(lambda x: (x * x).sum())(torch.ones(2, requires_grad=True)).backward()
start = time.monotonic()
for source in json.load(sys.stdin):
    for torch.compile in (lambda f=None, **_: (lambda f: f) if f is None else f), compiler:
        main = sys.modules["__main__"] = types.ModuleType("__main__")
        main.DEVICE = "cpu"
        with contextlib.suppress(Exception):
            exec(source, vars(main))
    torch._dynamo.reset()
print(time.monotonic() - start)
"""


def environment(python: str, cache: Path) -> dict[str, str]:
    """With the same repairs of conda's Inductor as the worker makes."""
    prefix = Path(python).resolve().parent.parent
    settings = {"OMP_NUM_THREADS": "1", "TORCHINDUCTOR_COMPILE_THREADS": "1"}
    if (prefix / "conda-meta").is_dir():
        settings.update(CONDA_PREFIX=str(prefix), LD_PRELOAD=str(prefix / "lib/libsleef.so"))
    return {**os.environ, **settings, "TORCHINDUCTOR_CACHE_DIR": str(cache)}


def main(lockstep: str, python: str, backend: str, count: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        programs = ["--features=-dtensor", "--seed", "1", "--count", count, "--out"]
        subprocess.run([lockstep, "generate", *programs, folder / "cases"], check=True)
        sources = [
            textwrap.dedent(file.read_text().partition("program: |\n")[2])
            for file in sorted(folder.glob("cases/*.yaml"))
        ]
        target = ["--target", f"torch:{backend}", "--python", python, "--jobs", "1"]
        subprocess.run(
            [lockstep, "fuzz", *programs, folder / "campaign", *target],
            env=environment(python, folder / "worker"),
            stdout=subprocess.DEVNULL,
        )
        with contextlib.closing(sqlite3.connect(folder / "campaign/campaign.sqlite")) as database:
            tally = json.loads(database.execute("SELECT record FROM tallies").fetchone()[0])
        bare = subprocess.check_output(
            [python, "-c", BARE_LOOP, backend],
            input=json.dumps(sources).encode(),
            env=environment(python, folder / "bare"),
            stderr=subprocess.DEVNULL,
        )
    search, loop = tally["search_seconds"], float(bare.split()[-1])
    print(f"{backend}: search {search:.1f} s, bare loop {loop:.1f} s, ratio {loop / search:.2f}")
    print(f"{tally['target_seconds'] / search:.1%} of the search was inside the workers")


if __name__ == "__main__":
    main(*sys.argv[1:])
