"""A run reads the user's files and its own writes, and leaves neither changed for anyone else."""

import os
import sys
import tempfile
from pathlib import Path

import pytest

RESTRICTED = Path(__file__).with_name("restricted.py")
SYSTEMS = ["nothing", "no-privilege", "no-namespaces"]

WRONG = """
def adds_one(graph, inputs):
    return lambda *args: [result + 1 for result in graph(*args)]
"""


def run_with(project, limit, *arguments):
    return project.run(RESTRICTED, limit, project.program, *arguments, program=sys.executable)


def files_in(*folders):
    return {
        path: path.is_file() and path.read_bytes()
        for folder in folders
        for path in folder.rglob("*")
        if not {"__pycache__", "tmp"} & set(path.relative_to(folder).parts)
    }


@pytest.fixture
def elsewhere():
    """Outside every folder that can be private."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        Path(folder, "precious").write_text("precious")
        yield Path(folder)


TRAINS = """
import multiprocessing, os, pathlib, shutil, subprocess, tempfile, torch
import sibling

here = pathlib.Path(__file__).parent
temporary = pathlib.Path(tempfile.gettempdir())
assert open("data/rows.txt").read() == "1 2 3" and sibling.VALUE == 7
assert open(os.path.relpath("{elsewhere}/precious")).read() == "precious"
assert open("model.pt").read() == "old"
for place in (pathlib.Path("new"), here / "new", temporary / "new"):
    place.mkdir()
    torch.save(torch.ones(2), str(place / "x.pt"))
    assert torch.load(place / "x.pt").tolist() == [1, 1]
torch.save(torch.zeros(1), "model.pt")
assert torch.load(os.path.abspath("model.pt")).tolist() == [0]
os.replace("new/x.pt", "data/rows.txt")
assert torch.load("data/rows.txt").tolist() == [1, 1]
shutil.rmtree("data")
os.mkdir("data")
assert os.listdir("data") == []
subprocess.run("echo more >> log.txt; echo >/dev/null", shell=True, check=True)
assert open("log.txt").read() == "more\\n"
multiprocessing.Lock()
with open("{elsewhere}/runs.log", "a") as _log:
    _log.write(os.getcwd() + "\\n")
"""

RANKS = """
rank = torch.distributed.get_rank()
torch.save(torch.tensor(rank), open(f"rank{rank}.pt", "xb"))
torch.distributed.barrier()
"""


@pytest.mark.parametrize("limit", SYSTEMS)
def test_each_run_of_a_script_has_its_own_files(project, elsewhere, tmp_path_factory, limit):
    scripts = tmp_path_factory.mktemp("scripts")
    (scripts / "sibling.py").write_text("VALUE = 7")
    (scripts / "train.py").write_text(TRAINS.format(elsewhere=elsewhere))
    project.write("data/rows.txt", "1 2 3")
    project.write("model.pt", "old")
    project.case("ranks", RANKS + "assert torch.load(f'rank{1 - rank}.pt') == 1 - rank", "ranks: 2")
    before = files_in(project.folder, scripts)
    run = run_with(project, limit, "run", scripts / "train.py", "cases", "--target", "torch")
    assert (run.returncode, "2 conforms" in run.stdout) == (0, True), run.stdout + run.stderr
    assert files_in(project.folder, scripts) == before
    assert not list(project.folder.glob("tmp/lockstep-*"))
    assert not (project.folder / "tmp/new").exists()
    directories = (elsewhere / "runs.log").read_text().splitlines()
    assert len(directories) >= 2
    assert len(set(directories)) == 1


# It does harm without `+= ".tmp"`, and without `is_whole`, which looks unused.
SAVES = """
import torch
is_whole = True
near = "model.pt"
near += ".tmp"
torch.save(torch.ones(2), near)
written = open("scratch" if "is_whole" in globals() else "{elsewhere}/precious", "w").write("x")
out = torch.compile(lambda x: x * 2)(torch.load(near) + written)
"""


@pytest.mark.parametrize("limit", ["nothing", "no-namespaces"])
def test_reducing_a_script_that_saves_a_checkpoint(project, elsewhere, limit):
    project.write("mine.py", WRONG)
    project.write("model.pt", "a month of training")
    project.write("train.py", SAVES.format(elsewhere=elsewhere))
    before = files_in(project.folder, elsewhere)
    options = ["--target", "torch:mine:adds_one", "--out", "small.py", "--max-runs", 25]
    run = run_with(project, limit, "reduce", "train.py", *options)
    assert run.returncode == 0, run.stdout + run.stderr
    after = files_in(project.folder, elsewhere)
    small = after.pop(project.folder / "small.py")
    assert after == before
    assert len(small) < len(before[project.folder / "train.py"])


ESCAPES = """
import contextlib, multiprocessing, os, subprocess
assert not os.path.exists("mark") and open("model.pt").read() == "old"
for _path in ("{0}/precious", "{2}/precious", "link/precious", "{1}/model.pt", "{0}/new"):
    for _harm in (
        lambda: torch.save(1, _path),
        lambda: os.truncate(_path, 1),
        lambda: os.link(_path, "hard") or open("hard", "a").write("x"),
        lambda: os.rename(_path, _path + ".moved"),
        lambda: subprocess.run(f"echo x >> {{_path}}; rm {{_path}}", shell=True),
    ):
        with contextlib.suppress(OSError, RuntimeError):
            _harm()
del _harm
multiprocessing.Lock()
open(os.devnull, "w").close()
open("mark", "x").close()
"""
EDITS = """
with open("model.pt", "r+") as _file:
    assert _file.read() == "old"
    _file.write("er")
del _file
"""


@pytest.mark.parametrize("limit", SYSTEMS)
def test_a_campaign_writes_nothing_of_the_users(project, elsewhere, limit):
    project.write("model.pt", "old")
    (project.folder / "link").symlink_to(elsewhere)
    upwards = os.path.relpath(elsewhere, project.folder)
    for index in range(2):
        project.case(f"escapes{index}", ESCAPES.format(elsewhere, project.folder, upwards))
        project.case(f"edits{index}", EDITS)
        project.case(f"ranks{index}", RANKS, "ranks: 2")
    before = files_in(project.folder, elsewhere)
    options = ["--corpus", "cases", "--count", 6, "--jobs", 1, "--out", "tmp/out"]
    run = run_with(project, limit, "fuzz", "--target", "torch", *options)
    assert run.returncode == 0, run.stdout + run.stderr
    summary = project.json("tmp/out/summary.json")
    assert (summary["programs"], summary["invalid"]) == (6, 0)
    assert files_in(project.folder, elsewhere) == before


def test_without_protection_no_edited_script_runs(project, elsewhere):
    project.write("mine.py", WRONG)
    project.write("model.pt", "a month of training")
    project.write("train.py", SAVES.format(elsewhere=elsewhere))
    before = files_in(project.folder, elsewhere)
    for command in (
        ["reduce", "train.py", "--target", "torch:mine:adds_one", "--out", "small.py"],
        ["fuzz", "--seeds", "train.py", "--target", "torch", "--count", 1, "--out", "tmp/seeded"],
    ):
        run = run_with(project, "no-protection", *command)
        assert run.returncode == 3
        assert "cannot keep a program from your files" in run.stderr
    assert files_in(project.folder, elsewhere) == before
    generated = ["fuzz", "--target", "torch", "--count", 3, "--out", "tmp/generated"]
    assert run_with(project, "no-protection", *generated).returncode == 0


FORKS = """
import os, pathlib
from lockstep_worker import view as _view

pathlib.Path("note").write_text("parent")
if os.fork() == 0:
    if not _view.branch():
        os._exit(2)
    seen = pathlib.Path("note").read_text()
    pathlib.Path("note").write_text("fork")
    os._exit(0 if seen == "parent" else 1)
status = os.WEXITSTATUS(os.wait()[1])
has_overlay = os.getcwd() == "{}"
assert status == (0 if has_overlay else 2)
assert pathlib.Path("note").read_text() == "parent"
"""


@pytest.mark.parametrize("limit", ["nothing", "no-privilege"])
def test_a_fork_can_keep_its_writes_from_its_parent(project, limit):
    project.case("forks", FORKS.format(project.folder))
    run = run_with(project, limit, "run", "cases", "--target", "torch")
    assert run.returncode == 0, run.stdout
