"""What a failed process printed is in a local log, and in nothing that people upload."""

import re
import stat
from pathlib import Path

import pytest

SECRET = "token-7f3a9c"

FAILS = """
import ctypes, os, sys, time, torch

def fail(how):
    print(os.environ["SECRET"], how)
    print(os.environ["SECRET"], file=sys.stderr)
    if how == "segfault":
        ctypes.string_at(0)
    if how == "exit":
        os._exit(7)
    if how == "memory":
        kept = torch.ones(400_000_000)
    time.sleep(600)

def by_size(graph, inputs):
    how = {3: "segfault", 4: "exit", 5: "hang", 6: "memory"}.get(len(inputs[0]))
    return fail(how) if how else graph

def always(graph, inputs):
    fail("segfault")
"""


@pytest.fixture(autouse=True)
def failing_back_end(project):
    project.environment["SECRET"] = SECRET
    project.write("mine.py", FAILS)


def add_case(project, name, size):
    project.case(name, f"out = torch.compile(lambda x: x + 1)(torch.ones({size}))")


def log_of(project, run):
    """Also checks that the secret is nowhere else."""
    log = Path(re.search(r"the output of failed processes is in (.*)", run.stderr)[1])
    assert stat.S_IMODE(log.stat().st_mode) == 0o600
    assert log.parent == project.folder / "tmp"
    files = [path for path in project.folder.rglob("*") if path.is_file()]
    assert [path for path in files if SECRET.encode() in path.read_bytes()] == [log]
    assert SECRET not in run.stdout + run.stderr
    return log.read_text()


def test_every_kind_of_death(project):
    deaths = {"segfault": 3, "exit": 4, "hang": 5, "memory": 6}
    for name, size in deaths.items():
        add_case(project, name, size)
    options = ["--timeout", 10, "--memory", 1000, "--jobs", 4]
    options += ["--json", "results.json", "--junit", "results.xml", "--html", "html"]
    run = project.run("run", "cases", "--target", "torch:mine:by_size", *options)
    log = log_of(project, run)
    results = project.results()
    for name in deaths:
        assert results[name]["verdict"] == "diverges"
        assert f"{SECRET} {name}" in log
    trace = results["segfault"]["divergences"][0]["trace"]
    assert trace.startswith("Fatal Python error: Segmentation fault")
    assert 'mine.py", line 8 in fail' in trace
    assert "lockstep_worker" not in trace


def test_a_campaign(project):
    add_case(project, "segfault", 3)
    options = ["--corpus", "cases", "--count", 1, "--out", "out"]
    run = project.run("fuzz", "--target", "torch:mine:by_size", *options)
    assert [f["severity"] for f in project.json("out/summary.json")["findings"]] == ["crash"]
    assert SECRET in log_of(project, run)


@pytest.mark.parametrize("back_end", ["mine:always", "on_import:unused"])
def test_a_target_that_cannot_start(project, back_end):
    project.write("on_import.py", "import mine\nmine.fail('exit')")
    add_case(project, "any", 2)
    run = project.run("run", "cases", "--target", f"torch:{back_end}", "--json", "results.json")
    assert run.returncode == 3
    assert SECRET in log_of(project, run)
