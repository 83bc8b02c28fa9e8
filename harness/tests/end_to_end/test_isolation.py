"""Whatever one case does, it costs that case alone."""

import signal
import time

import pytest

CLEAN = """
assert torch.is_grad_enabled() and torch.get_default_dtype() == torch.float32
x = torch.add(torch.ones(2), 1)
assert x.tolist() == [2, 2]
"""


def test_misbehaving_cases(project):
    project.case("a-segfault", "import ctypes\nctypes.string_at(0)")
    project.case("b-hang", "while True: pass")
    project.case("c-exit", "import os\nos._exit(7)")
    project.case("d-flood", "for _ in range(200): print('x' * 1_000_000)")
    project.case("e-memory", "_kept = []\nwhile True: _kept.append(torch.ones(10_000_000))")
    project.case(
        "f-global-state",
        "torch.set_grad_enabled(False)\ntorch.set_default_dtype(torch.half)\ntorch.add = None",
    )
    project.case(
        "g-one-rank-raises",
        """
        x = torch.ones(2)
        if torch.distributed.get_rank() == 1:
            raise KeyError("only here")
        torch.distributed.all_reduce(x)
        """,
        "ranks: 2",
    )
    project.case(
        "h-ranks",
        "x = torch.ones(2)\ntorch.distributed.all_reduce(x)",
        "ranks: 2\nexpect: ['x.tolist() == [2, 2]']",
    )
    project.case(
        "i-daemon", "import subprocess\nsubprocess.Popen(['sleep', '999'], start_new_session=True)"
    )
    project.case("z-clean", CLEAN)
    options = ["--jobs", 1, "--timeout", 10, "--memory", 1000, "--json", "results.json"]
    run = project.run("run", "cases", "--target", "torch", *options)

    assert run.returncode == 1
    assert len(run.stdout) < 5000
    reasons = {
        name: r["reason"] for name, r in project.results().items() if r["verdict"] != "conforms"
    }
    assert reasons == {
        "a-segfault": "cases/a-segfault.yaml:5: the baseline dies of SIGSEGV",
        "b-hang": "cases/b-hang.yaml:4: the baseline still runs after 10 s",
        "c-exit": "cases/c-exit.yaml:5: the baseline exits with status 7",
        "e-memory": "cases/e-memory.yaml:5: the baseline uses over 1000 MiB of memory",
        "g-one-rank-raises": "cases/g-one-rank-raises.yaml:5: "
        "the baseline's rank 1 raises KeyError: 'only here'",
    }
    assert len(project.results()) == 10
    assert project.processes() == []
    assert not list(project.folder.glob("tmp/lockstep-*"))


ZOMBIES = """
import os, pathlib
_server = os.getppid()
_children = pathlib.Path(f"/proc/{_server}/task/{_server}/children").read_text().split()
states = [pathlib.Path(f"/proc/{pid}/stat").read_text().split()[2] for pid in _children]
zombies = states.count("Z")
del states
"""


def test_orphans_that_have_ended_do_not_pile_up(project):
    project.case("a-orphan", "import os\nos.system('true &')")
    project.case("b-counts", ZOMBIES, "expect: [zombies == 0]")
    run = project.run("run", "cases", "--target", "torch", "--jobs", 1)
    assert run.returncode == 0, run.stdout


def test_runs_on_a_device_are_reaped_though_nothing_waits_for_them(project):
    for number in range(8):
        project.case(f"a-{number}", "x = 1")
    project.case("b-counts", ZOMBIES + "few = zombies < 4\ndel zombies", "expect: [few]")
    run = project.run("run", "cases", "--target", "torch", "--device", "lazy", "--jobs", 1)
    assert (run.returncode, "9 conforms" in run.stdout) == (0, True), run.stdout


def test_a_case_that_kills_the_warm_process(project):
    project.case("a-kill", "import os, time\nos.kill(os.getppid(), 9)\ntime.sleep(60)")
    project.case("z-clean", CLEAN)
    project.run("run", "cases", "--target", "torch", "--jobs", 1, "--json", "results.json")
    assert [r["verdict"] for r in project.results().values()] == ["invalid", "conforms"]


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_stopping_leaves_no_process(project, stop, tmp_path_factory):
    hanging = tmp_path_factory.mktemp("signals") / "hanging"
    project.case("a-clean", CLEAN)
    project.case("b-hang", f"open('{hanging}', 'w').close()\nwhile True: pass")
    process = project.start("run", "cases", "--target", "torch", "-j", 1, "--json", "results.json")
    wait_until(hanging.exists)
    process.send_signal(stop)
    process.communicate()
    if stop == signal.SIGINT:
        assert process.returncode == 130
        assert list(project.results()) == ["a-clean"]
        assert project.processes() == []
    wait_until(lambda: not project.processes())
    assert not list(project.folder.glob("tmp/lockstep-*"))


STALLS = """
import time

# Opened before any run has its own view of the files.
compiles = open("compiles", "ab", buffering=0)
stalled = open("stalled", "ab", buffering=0)

def stalls_once(graph, inputs):
    compiles.write(b"x")
    if compiles.tell() == 7:
        stalled.write(b"x")
        time.sleep(600)
    return lambda *args: [result + 1 for result in graph(*args)]
"""


def test_an_interrupted_reduction_keeps_its_best_case(project):
    project.write("mine.py", STALLS)
    program = """
    noise = torch.ones(3).flip(0)
    out = torch.compile(lambda x: x.cos().sin().abs() * 2)(torch.randn(64, 64))
    """
    case = project.case("large", program)
    target = ["--target", "torch:mine:stalls_once"]
    stalled = project.write("stalled", "")
    process = project.start("reduce", case, *target, "--out", "small.yaml")
    wait_until(lambda: stalled.read_text() or process.poll() is not None)
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert process.returncode == 130
    assert "flip" not in (project.folder / "small.yaml").read_text()
    assert "diverges" in project.run("run", "small.yaml", *target).stdout
