"""libfuzzer_against_campaign.py LOCKSTEP DIFFERENTIAL_FUZZER SECONDS FAULT_SECONDS [FAULT...]

The CPU time of an input of libFuzzer and of a program of a campaign, over SECONDS each, and the CPU
time that each takes to find each planted fault, giving up after FAULT_SECONDS. Both start from no
seeds. The campaign's time includes reducing what it found.
"""

import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile

LIBFUZZER_FLAGS = ["-seed=1", "-max_len=6000", "-len_control=0", "-detect_leaks=0", "-entropic=0"]


def timed(command, most_cpu_seconds=None, fault=""):
    """Returns the CPU seconds, the output, and whether a divergence was found."""

    def limit():
        if most_cpu_seconds:
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_CPU, (most_cpu_seconds, most_cpu_seconds))

    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with tempfile.TemporaryDirectory() as folder:
        run = subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, "LOCKSTEP_FAULT": fault, "LOCKSTEP_FAILED_CASE": "failed.yaml"},
            capture_output=True,
            text=True,
            errors="replace",
            preexec_fn=limit,
            check=False,
        )
        found = os.path.exists(f"{folder}/failed.yaml") or "1 distinct finding" in run.stdout
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return seconds, run.stdout + run.stderr, found


def number_in(pattern, text):
    return int(re.findall(pattern, text)[-1])


def compare_costs(campaign, libfuzzer, seconds):
    spent, text, _ = timed([*campaign, "--time", str(seconds)])
    program = spent / number_in(r"(\d+) programs in", text)
    print(f"campaign: {1 / program:.0f} programs per CPU second")
    spent, text, _ = timed([*libfuzzer, f"-max_total_time={seconds}", "-print_final_stats=1"])
    if "stat::valid_inputs" not in text:
        sys.exit(f"libFuzzer stopped at a failure:\n{text[-6000:]}")
    for name, stat in ("inputs", "number_of_executed_units"), ("valid inputs", "valid_inputs"):
        cost = spent / number_in(rf"stat::{stat}: +(\d+)", text)
        print(f"libFuzzer: {1 / cost:.0f} {name} per CPU second, at {cost / program:.1f} programs")


def compare_faults(campaign, libfuzzer, most_seconds, chosen):
    listing = subprocess.check_output([campaign[0], "faults"], text=True)
    rows = []
    print("| Fault | Campaign | libFuzzer |\n|---|---|---|")
    for fault in chosen or re.findall(r"^([a-z]+(?:-[a-z]+)+)\b", listing, re.MULTILINE):
        runs = (
            timed([*campaign, "--fault", fault, "--max-findings", "1"], 60),
            timed([*libfuzzer, "-handle_abrt=0"], most_seconds, fault),
        )
        rows.append([spent if found else float("inf") for spent, _, found in runs])
        cells = [f"{spent:.1f}" if found else f"over {spent:.0f}" for spent, _, found in runs]
        print(f"| `{fault}` | {' | '.join(cells)} |", flush=True)
    print("| Median |", *(f"{statistics.median(column):.1f} |" for column in zip(*rows)))


def main(lockstep, fuzzer, seconds, fault_seconds, *faults):
    campaign = [os.path.abspath(lockstep), "fuzz", "--strict", "-j1", "--out", "out"]
    libfuzzer = [os.path.abspath(fuzzer), *LIBFUZZER_FLAGS]
    if int(seconds) > 0:
        compare_costs(campaign, libfuzzer, int(seconds))
    if int(fault_seconds) > 0:
        compare_faults(campaign, libfuzzer, int(fault_seconds), faults)


if __name__ == "__main__":
    main(*sys.argv[1:])
