"""Scripts as people write them: each wrong one is reported, and no harmless one."""

import shutil
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).parent.parent / "programs"
WRONG = ["--target", "torch:toy_backends:wrong"]
RIGHT = ["--target", "torch:toy_backends:right"]
JSON = ["--json", "results.json"]

# `rounds` is right but for the last place. `rounds_and_errs` is also wrong on five elements.
BACKENDS = """
import torch
from functorch.compile import make_boxed_func
from torch._dynamo.backends.common import aot_autograd

def _off(tensor, error):
    is_float = torch.is_tensor(tensor) and tensor.is_floating_point()
    return tensor * (1 + error) if is_float else tensor

def rounds(graph, inputs):
    return lambda *args: [_off(result, 2e-7) for result in graph(*args)]

def rounds_and_errs(graph, inputs):
    return lambda *args: [_off(t, 0.01 if t.numel() == 5 else 2e-7) for t in graph(*args)]

def _backward(graph, inputs):
    return make_boxed_func(lambda *args: [_off(result, 0.01) for result in graph(*args)])

wrong_backward = aot_autograd(fw_compiler=lambda g, _: make_boxed_func(g), bw_compiler=_backward)

def detaches(graph, inputs):
    return (lambda x, y: graph(x.detach(), y)) if len(inputs) == 2 else graph

def scribbles(graph, inputs):
    def run(*args):
        results = graph(*args)
        args[0].data.add_(1)
        return results
    return run
"""


@pytest.fixture
def project(project):
    shutil.copy(PROGRAMS / "toy_backends.py", project.folder)
    project.write("mine.py", BACKENDS)
    return project


def verdicts(project):
    return {name: result["verdict"] for name, result in project.results().items()}


def script_fails_only_when_compiled(project, result):
    project.write("bug.py", result["script"])
    compiled = project.run("bug.py", program=project.python)
    project.environment["TORCHDYNAMO_DISABLE"] = "1"
    eager = project.run("bug.py", program=project.python)
    del project.environment["TORCHDYNAMO_DISABLE"]
    assert "AssertionError" in compiled.stderr, result["script"] + compiled.stderr
    assert eager.returncode == 0, result["script"] + eager.stderr


def test_every_style_of_script_shows_a_wrong_back_end(project):
    assert project.run("run", PROGRAMS / "uses-sin", *RIGHT).returncode == 0
    project.run("run", PROGRAMS / "uses-sin", *WRONG, *JSON)
    results = project.results()
    assert {result["severity"] for result in results.values()} == {"silent"}
    first = results["result-is-overwritten-in-loop"]["divergences"][0]
    assert (first["line"], first["call"]["ordinal"], first["kind"]) == (5, 2, "elements")
    for name in ("result-is-overwritten-in-loop", "unseeded-numpy-generator", "dynamo-optimize"):
        script_fails_only_when_compiled(project, results[name])


def test_harmless_scripts_conform_on_inductor_and_their_noise_is_named(project):
    del project.environment["TMPDIR"]  # Inductor keeps its built headers there
    rounding = project.root / "cases" / "rounding"
    run = project.run("run", PROGRAMS / "harmless", rounding, "--target", "torch:inductor")
    assert run.returncode == 0, run.stdout
    assert "set aside as noise: start, took" in run.stdout


def test_fallbacks_are_counted_and_compiling_nothing_is_no_pass(project):
    run = project.run("run", PROGRAMS / "past-the-recompile-limit.py", *WRONG)
    assert "12 calls checked, 4 calls fell back to eager" in run.stdout
    run = project.run("run", project.case("idle", "x = torch.ones(2).sin()"), *WRONG)
    assert (run.returncode, "nothing was compiled" in run.stdout) == (1, True)


TRAINS = """
import os, torch

def main():
    net = torch.nn.Linear(3, 2)
    first = torch.nn.Linear(3, 3).requires_grad_({trains_first})
    step = torch.compile(net.requires_grad_(not {trains_first}))
    for _ in range(2):
        x = torch.tensor([float(byte) for byte in {data}]) / 255
        step(first(x)).square().sum().backward()
        net.zero_grad()

main()
"""


def test_gradients_and_arguments_that_no_variable_keeps(project):
    project.write("a/seeded.py", TRAINS.format(data="b'abc'", trains_first=False))
    project.write("a/unseeded.py", TRAINS.format(data="os.urandom(3)", trains_first=False))
    project.write("a/upstream.py", TRAINS.format(data="b'abc'", trains_first=True))
    assert project.run("run", "a", "--target", "torch:aot_eager").returncode == 0
    project.run("run", "a", "--target", "torch:mine:wrong_backward", *JSON)
    firsts = [result["divergences"][0] for result in project.results().values()]
    assert [(d["path"], d["call"]["backward"], d["on_equal_inputs"]) for d in firsts] == [
        ("module.bias.grad", 1, False),
        ("module.weight.grad", 1, True),
        ("args[0].grad", 1, False),
    ]
    script_fails_only_when_compiled(project, project.results()["unseeded"])

    project.write("b.py", "import torch\ntorch.compile(lambda x: x * 2)(torch.ones(2))\n")
    project.run("run", "b.py", "--target", "torch:mine:scribbles", *JSON)
    assert project.results()["b"]["divergences"][0]["path"] == "args[0]"


DRIFTS = """
import torch

step = torch.compile(lambda x: 3.9 * x * (1 - x), dynamic=False)
x = torch.linspace(0.1, 0.9, 4)
for _ in range(60):
    x = step(x)
text = f"{x.sum().item():.6f}"
step(x.repeat(2)[:5])
"""


def test_drift_is_set_aside_and_a_late_wrong_call_is_not(project):
    project.write("chaos.py", DRIFTS)
    project.run("run", "chaos.py", "--target", "torch:mine:rounds", *JSON)
    result = project.results()["chaos"]
    assert (result["verdict"], result["calls"], result["unchecked_calls"]) == ("conforms", 61, 0)
    assert ("drift", "text") in [(d["rule"], d["path"]) for d in result["tolerated"]]
    project.run("run", "chaos.py", "--target", "torch:mine:rounds_and_errs", *JSON)
    assert project.results()["chaos"]["divergences"][0]["call"]["ordinal"] == 61


def test_without_forks_calls_are_still_compared_and_noise_alone_is_no_pass(project):
    names = ["result-is-local-to-main", "unseeded-numpy-generator"]
    scripts = [PROGRAMS / "uses-sin" / f"{name}.py" for name in names]
    assert project.run("run", *scripts, *WRONG, "--no-fork", *JSON).returncode == 1
    assert list(verdicts(project).values()) == ["diverges", "flaky"]


def test_scripts_run_as_python_runs_them(project):
    project.write("pack/__init__.py", "")
    project.write("pack/_wave.py", "import torch\nwave = torch.compile(lambda x: x.sin())\n")
    project.write(
        "pack/relative.py", "import torch\nfrom ._wave import wave\nwave(torch.ones(2))\n"
    )
    project.write(
        "pack/arguments.py",
        """
        import argparse, sys, torch
        from _wave import wave
        parser = argparse.ArgumentParser()
        parser.add_argument("--size", type=int, required=True)
        wave(torch.ones(parser.parse_args().size))
        sys.exit(0)
        """,
    )
    project.write(
        "pack/method.py",
        """
        import copy, threading, torch
        class Wave(torch.nn.Module):
            def forward(self, x):
                return x.sin()
        def work():
            copy.deepcopy(torch.compile(Wave())).eval()(torch.ones(2))
        worker = threading.Thread(target=work)
        worker.start()
        worker.join()
        """,
    )
    project.write(
        "pack/at_exit.py",
        "import atexit, torch\natexit.register(torch.compile(lambda x: x.sin()), torch.ones(2))\n",
    )
    assert project.run("run", "pack", *RIGHT, "--", "--size", 3).returncode == 0
    project.run("run", "pack", *WRONG, *JSON, "--", "--size", 3)
    assert set(verdicts(project).values()) == {"diverges"}
    assert project.results()["arguments"]["replay"].endswith("-- --size 3")
    script_fails_only_when_compiled(project, project.results()["arguments"])


BUSY_THREAD = (
    """
import threading, torch
table = [torch.full((50,), float(i)) for i in range(300)]
wave = torch.compile(lambda x: x.sin())
def work():
    for row in table[:40]:
        wave(row)
worker = threading.Thread(target=work)
worker.start()
"""
    + "size = len(table)\n" * 30
    + "worker.join()\n"
)


def test_a_thread_makes_calls_while_the_main_one_is_observed(project):
    project.write("busy.py", BUSY_THREAD)
    project.run("run", "busy.py", *RIGHT, *JSON)
    result = project.results()["busy"]
    assert (result["verdict"], result["calls"]) == ("conforms", 40)
    project.run("run", "busy.py", *WRONG, *JSON)
    assert verdicts(project) == {"busy": "diverges"}


UNITTEST = """
import torch, unittest

class Waves(unittest.TestCase):
    def test_fails_on_both_sides(self):
        self.fail()

    def test_asserts_nothing(self):
        torch.compile(lambda x: x.sin())(torch.ones(2))

if __name__ == "__main__":
    unittest.main()
"""
PYTEST = """
import pytest, torch

@pytest.mark.parametrize("size", [2, 3])
def test_wave(size, one):
    torch.compile(lambda x: x.sin() if len(x) == 3 else x + 1)(one.repeat(size))
"""


def test_the_tests_of_a_file_are_run(project):
    project.write("waves.py", UNITTEST)
    assert "1 test, 1 call checked" in project.run("run", "waves.py", *RIGHT).stdout
    project.lend_pytest()
    project.write(
        "conftest.py", "import pytest, torch\none = pytest.fixture(lambda: torch.ones(1))"
    )
    project.write("test_wave.py", PYTEST)
    project.run("run", "waves.py", "test_wave.py", *WRONG, *JSON)
    assert [(r["tests"], r["divergences"][0]["line"]) for r in project.results().values()] == [
        (1, 9),
        (2, 6),
    ]


def test_a_known_failure_hides_no_later_bug(project):
    known = "first = torch.compile(lambda x: x.sin())(torch.ones(2))\n"
    project.case("two", known)
    assert project.run("run", "cases", *WRONG, "--update-known").returncode == 0
    assert project.run("run", "cases", *WRONG).returncode == 0
    project.case("two", known + "second = torch.compile(lambda x: x.sin() + 1)(torch.ones(2))")
    assert project.run("run", "cases", *WRONG, *JSON).returncode == 1
    assert [(d["path"], d["known"]) for d in project.results()["two"]["divergences"]][::2] == [
        ("result", False),
        ("first", True),
    ]


def test_a_call_past_the_budget_of_snapshots_is_still_checked(project):
    program = """
    import torch
    f = torch.compile(lambda x, table, late: x.sin() if late else x + 1)
    for step in range(40):
        f(torch.ones(2), list(range(1000, 6000)), step == 38)
    """
    project.run("run", project.write("long.py", program), *WRONG, *JSON)
    assert project.results()["long"]["divergences"][0]["call"]["ordinal"] == 39


def test_the_script_of_a_gradient_that_never_arrives_fails_on_that(project):
    program = """
        def main():
            weights = torch.ones(2, requires_grad=True)
            step = torch.compile(lambda x, y: x * y)
            step(weights + 1, torch.ones(2, requires_grad=True)).sum().backward()

        main()
        """
    project.run("run", project.case("lost", program), "--target", "torch:mine:detaches", *JSON)
    first = project.results()["lost"]["divergences"][0]
    assert (first["path"], first["kind"]) == ("args[0].grad", "name-lost")
    script_fails_only_when_compiled(project, project.results()["lost"])
