"""For ci/check-wheel: installs $PACKAGE into $ENVIRONMENT, and uses it from there."""

import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

PREFIX = Path(os.environ["ENVIRONMENT"])
EXAMPLES = Path(__file__).resolve().parents[1] / "docs" / "examples"

CHECK = """
import torch, lockstep, my_compiler
model, x = torch.nn.Linear(8, 2), torch.randn(4, 8)
print(lockstep.check(model, x, backend="aot_eager").verdict)
print(lockstep.check(lambda t: t * 1, x, backend=my_compiler.fold_constants).verdict)
"""

WRONG_TEST = """
import torch, my_compiler
def test_wrong():
    torch.compile(lambda t: t * 1, backend=my_compiler.fold_constants)(torch.ones(3))
"""


def run(program, *arguments, status=0):
    """The environment is not activated, so `python3` is another one."""
    done = subprocess.run([PREFIX / "bin" / program, *arguments], capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


@contextmanager
def timed(what):
    start = os.times()
    yield
    spent = os.times_result(now - then for now, then in zip(os.times(), start))
    cpu = spent.children_user + spent.children_system
    print(f"{what} took {spent.elapsed:.0f} s, and {cpu:.0f} s of CPU time.")


@pytest.fixture(scope="module", autouse=True)
def installed():
    before = set(run("pip", "list", "--format", "freeze").split())
    os.chdir(shutil.copytree(EXAMPLES, PREFIX / "project"))
    os.environ["TORCHINDUCTOR_CACHE_DIR"] = str(PREFIX / "inductor")
    with timed("pip install"):
        run("pip", "install", os.environ["PACKAGE"])
    first = "import torch, lockstep; print(lockstep.check(torch.nn.GELU(), torch.randn(8)).verdict)"
    with timed("The first verdict, on a cold Inductor,"):
        assert run("python", "-c", first).split() == ["conforms"]
    return before


def test_pip_changed_no_other_package(installed):
    now = set(run("pip", "list", "--format", "freeze").split())
    assert installed < now
    assert {name.partition("==")[0] for name in now - installed} <= {"lockstep", "cloudpickle"}


def test_the_package_is_whole_and_needs_only_the_c_library():
    (package,) = PREFIX.glob("lib/python*/site-packages/lockstep")
    assert (package / "py.typed").exists()
    assert (package / "worker" / "server.py").exists()
    linked = subprocess.check_output(["readelf", "-d", package / "bin" / "lockstep"], text=True)
    needed = set(re.findall(r"NEEDED.*\[lib(.*)\.so", linked))
    assert "c" in needed and needed <= {"c", "m", "dl", "pthread", "rt"}


def test_the_command_runs_the_installed_suite_on_its_own_python():
    selection = ["@suite", "--case=neutral-arithmetic-gives-new-tensors", "--json=run.json"]
    targets = ["--target=torch:eager", "--target=torch:my_compiler:fold_constants"]
    run("lockstep", "run", *selection, *targets, "--html=out", "--no-known", status=1)
    results = json.loads(Path("run.json").read_text())["results"]
    assert [result["verdict"] for result in results] == ["conforms", "diverges"]
    assert Path(results[0]["target_info"]["python"]).parent == PREFIX / "bin"
    assert results[0]["file"].startswith(str(PREFIX))


def test_the_own_engines_pass_the_suite_and_a_campaign_keeps_its_finding():
    run("lockstep", "run", "@suite", "--strict")
    run("lockstep", "fuzz", "--fault=append-lost", "--max-findings=1", "--out=found", status=1)
    assert len(list(Path("found/findings").glob("*.yaml"))) == 1


def test_check_tells_a_right_back_end_from_a_wrong_one():
    assert run("python", "-c", CHECK).split() == ["conforms", "diverges"]


def test_the_plugin_fails_a_wrong_call_and_only_with_its_flag():
    Path("test_wrong.py").write_text(WRONG_TEST)
    assert "1 passed" in run("python", "-m", "pytest", "test_wrong.py")
    output = run("python", "-m", "pytest", "--lockstep", "test_model.py", "test_wrong.py", status=1)
    assert "FAILED test_wrong.py::test_wrong" in output
    assert "1 failed, 1 passed" in output
