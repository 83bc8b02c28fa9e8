"""How a campaign groups ten planted faults that are on at once.

    python3 harness/benchmarks/grouping.py build/lockstep SEED...

Each seed draws ten faults. A reduced program's true cause is the one fault that shows it alone.
"""

from __future__ import annotations

import collections
import json
import random
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

PROGRAMS = 500


def measure(lockstep: str, faults: list[str], folder: Path) -> tuple[int, int, int]:
    def run(*arguments: object) -> None:
        subprocess.run([lockstep, *map(str, arguments), "-j1"], capture_output=True, check=False)

    run("fuzz", "--fault", ",".join(faults), "--count", PROGRAMS, "--out", folder / "out")
    (folder / "cases").mkdir()
    steps = {}  # which are what our own compiler's findings are grouped by
    with closing(sqlite3.connect(folder / "out/campaign.sqlite")) as database:
        for number, record in database.execute("SELECT program, record FROM reduced"):
            hit = json.loads(record)["hit"]
            steps[f"p{number}"] = hit["signature"]["step"]
            lines = [x for x in hit["case_yaml"].splitlines(True) if not x.startswith("name:")]
            (folder / f"cases/p{number}.yaml").write_text("".join(lines))
    causes = collections.defaultdict(set)
    for fault in faults:
        run("run", folder / "cases", "--fault", fault, "--json", folder / "results.json")
        for result in json.loads((folder / "results.json").read_text())["results"]:
            if result["verdict"] == "diverges":
                causes[steps[result["case"]]].add(fault)
    findings = json.loads((folder / "out/summary.json").read_text())["findings"]
    mixed = sum(len(found) > 1 for found in causes.values())
    return len(set().union(*causes.values())), len(findings), mixed


def main(lockstep: str, *seeds: str) -> None:
    listing = subprocess.check_output([lockstep, "faults"], text=True).splitlines()
    faults = [line.split()[0] for line in listing if " lazy device " not in line]
    print("| Seed | Faults found | Findings | With two causes |\n|---|---|---|---|")
    for seed in seeds:
        with tempfile.TemporaryDirectory() as folder:
            row = measure(lockstep, random.Random(int(seed)).sample(faults, 10), Path(folder))
        print(f"| {seed} | {' | '.join(map(str, row))} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
