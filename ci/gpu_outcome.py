"""gpu_outcome.py STEP EXIT_STATUS FOLDER: says how a step of ci/gpu went.

An exit status is not enough. It does not tell findings from a baseline that cannot run, and it
is 0 for a filter that selects no test and for a difference that did not repeat.
"""

from __future__ import annotations

import json
import re
import sys
from collections import Counter
from pathlib import Path

OUT_OF_TIME = (124, 137)


def of_suite(results: Path, is_ours: bool) -> tuple[str, list[str]]:
    """PyTorch's bugs are what Lockstep is for, and no failure of its own."""
    report = json.loads(results.read_text())
    verdicts = Counter(result["verdict"] for result in report["results"])
    forbidden = ["invalid", "diverges", "flaky"] if is_ours else ["invalid"]
    problems = [f"a case is `{verdict}`" for verdict in forbidden if verdicts[verdict]]
    compiled = sum(r["verdict"] == "conforms" and r["graphs"] > 0 for r in report["results"])
    if report["target_errors"] or report["errors"]:
        problems.append("a target or a case could not be started")
    if 2 * verdicts["conforms"] <= len(report["results"]):
        problems.append("most cases do not conform" if report["results"] else "no case ran")
    elif not is_ours and not compiled:
        problems.append("nothing was compiled")
    return ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()), problems


def of_campaign(summary: Path, log: str) -> tuple[str, list[str]]:
    """The generator writes only valid programs, and our engines repeat themselves exactly."""
    totals = json.loads(summary.read_text())
    problems = []
    if totals["programs"] <= totals["invalid"] + totals["unsupported"]:
        problems.append("no program ran")
    if totals["invalid"]:
        problems.append(f"{totals['invalid']} failed on the baseline")
    if "did not repeat" in log:
        problems.append("a difference did not repeat, as in a race")
    return f"{totals['programs']} programs, {len(totals['findings'])} findings", problems


def of_tests(log: str) -> tuple[str, list[str]]:
    passed = len(re.findall(r"^\[ +OK \]", log, re.MULTILINE))
    problems = [] if passed else ["no test passed"]
    if "[  SKIPPED ]" in log:
        problems.append("a test was skipped")
    return f"{passed} tests passed", problems


def outcome(step: str, status: int, folder: Path) -> str:
    is_pytorch = step in ("ranks", "inductor")
    try:
        log = (folder / f"{step}.log").read_text(errors="replace")
        if step == "campaign":
            counts, problems = of_campaign(folder / "campaign" / "summary.json", log)
        elif step in ("kernels", "sanitizer"):
            counts, problems = of_tests(log)
        elif step == "bandwidth":
            counts, problems = "see below", [] if "\nfused " in log else ["nothing was measured"]
        else:
            counts, problems = of_suite(folder / f"{step}.json", not is_pytorch)
    except FileNotFoundError:
        counts, problems = "no results", ["nothing ran"]
    if status in OUT_OF_TIME:
        problems.insert(0, "out of time")
    elif status > (1 if is_pytorch else 0):
        problems.insert(0, f"exit status {status}")
    if problems:
        return f"FAILED: {'; '.join(problems)} ({counts})"
    return f"{'findings' if status else 'passed'} ({counts})"


if __name__ == "__main__":
    print(outcome(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3])))
