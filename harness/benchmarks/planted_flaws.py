"""What a default campaign finds of forty flaws in one back end.

    python3 harness/benchmarks/planted_flaws.py build/lockstep PYTHON FOLDER [FUZZ OPTION...]

It searches for 20 minutes, unless FOLDER holds a campaign. The back end is blamed rightly if the
finding conforms with no flaw on. It then belongs to the flaw on the operator that it names, or else
to those that show it alone.
"""

from __future__ import annotations

import collections
import json
import os
import subprocess
import sys
from pathlib import Path

FLAWS = Path(__file__).parents[1] / "tests/programs/flaws"
LISTING = "import forty, json; print(json.dumps({f.operator: n for n, f in forty.FLAWS.items()}))"
BACK_END = "forty:all_flaws"


def diverging(lockstep: str, out: Path, files: list[Path], back_end: str) -> set[str]:
    report = out / "check.json"
    command = [lockstep, "run", *files, "--target", f"torch:forty:{back_end}", "--json", report]
    subprocess.run(list(map(str, command)), capture_output=True, check=False)
    results = json.loads(report.read_text())["results"]
    return {result["case"] for result in results if result["verdict"] != "conforms"}


def main(lockstep: str, python: str, folder: str, *options: str) -> None:
    out = Path(folder)
    os.environ.update(PYTHONPATH=str(FLAWS), LOCKSTEP_PYTHON=python)
    if not out.exists():
        search = ["--target", f"torch:{BACK_END}", "--time", "1200", "--out", folder, *options]
        subprocess.run([lockstep, "fuzz", *search], check=False)
    flaw_on = json.loads(subprocess.check_output([python, "-c", LISTING]))
    findings = json.loads((out / "summary.json").read_text())["findings"]
    blamed = {x["id"]: x for x in findings if x["stage"] == BACK_END}
    wrongly = diverging(lockstep, out, [out / x["file"] for x in blamed.values()], "no_flaws")
    found = collections.defaultdict(set)
    unnamed = []
    for name, finding in blamed.items():
        if name in wrongly:
            continue
        if flaw := flaw_on.get(finding["cause"]["operator"]):
            found[flaw].add(name)
        else:
            unnamed.append(out / finding["file"])
    for flaw in flaw_on.values() if unnamed else ():
        for name in diverging(lockstep, out, unnamed, f"only_{flaw}"):
            found[flaw].add(name)
    print(f"{len(found)} of {len(flaw_on)} flaws, in {len(blamed)} findings")
    named = len(blamed) - len(unnamed) - len(wrongly)
    print(f"{named} name the operator; blamed wrongly: {sorted(wrongly)}")
    print("missed:", *sorted(set(flaw_on.values()) - set(found)))


if __name__ == "__main__":
    main(*sys.argv[1:])
