"""`pytest --lockstep` on tests that know nothing of it."""

import re

import pytest

TESTS = """
import gc, unittest, weakref
import pytest, torch
from torch._dynamo.testing import CompileCounter
from flaws import flaws
from library import wave
from toy_backends import right, wrong

@pytest.fixture
def x():
    torch._dynamo.reset()
    return torch.linspace(-1, 1, 4)

@pytest.mark.parametrize("backend", [right, wrong])
def test_sine(x, backend):
    torch.compile(lambda x: x.sin(), backend=backend)(x)

def test_library(x):
    wave(x)

@pytest.mark.no_lockstep
def test_opted_out(x):
    wave(x)

def test_counts(x, tmp_path, capfd):
    counter, seen = CompileCounter(), []
    def noted(x):
        seen[:] = [1] if not seen else [2]
        return torch.dropout(x, 0.5, True)
    torch.manual_seed(0)
    drawn = torch.compile(noted, backend=counter)(x), torch.rand(1)
    assert (counter.frame_count, seen) == (1, [1])
    torch.manual_seed(0)
    assert torch.equal(drawn[0], noted(x)) and drawn[1] == torch.rand(1)

    def loud(x):
        print("once")
        with open(tmp_path / "log", "a") as log:
            log.write("once")
        return x * 2
    torch.compile(loud, backend="eager")(x)
    assert (capfd.readouterr().out, (tmp_path / "log").read_text()) == ("once\\n", "once")

    shared = torch.zeros(2).share_memory_()
    torch.compile(lambda t: t.add_(1), backend="eager")(shared)
    assert shared.tolist() == [1, 1]

class Layers(unittest.TestCase):
    def test_gradient(self):
        x = torch.linspace(-1, 1, 4, requires_grad=True)
        torch.compile(torch.nn.LeakyReLU(0.2), backend=flaws.flaw_12)(x).sum().backward()

    def test_refusal(self):
        with self.assertRaises(torch._dynamo.exc.Unsupported):
            torch.compile(lambda x: print(x), backend="eager", fullgraph=True)(torch.ones(1))

    def test_freed(self):
        layer = torch.nn.Linear(2, 2)
        alive = weakref.ref(layer)
        torch.compile(layer, backend="eager")(torch.ones(2))
        del layer
        torch._dynamo.reset()
        gc.collect()
        self.assertIsNone(alive())
"""
LIBRARY = """
from torch import compile
from toy_backends import wrong

@compile(backend=wrong)
def wave(x):
    return x.sin() + 1
"""
WRONG = {"test_sine[wrong]", "test_library", "Layers::test_gradient"}


@pytest.fixture
def run_tests(project):
    project.lend_pytest()
    project.write("test_model.py", TESTS)
    project.write("library.py", LIBRARY)
    project.write("conftest.py", "import library")
    plugins = ("-p", "lockstep.pytest_plugin", "-p", "xdist.plugin", "-p", "no:cacheprovider")
    return lambda *options: project.run_python("-m", "pytest", "-q", *plugins, *options)


def failed(done):
    return set(re.findall(r"^(?:FAILED|ERROR) test_model.py::(\S+)", done.stdout, re.MULTILINE))


def test_a_divergence_fails_its_test_and_nothing_else_changes(project, run_tests):
    done = run_tests("--lockstep", "--lockstep-html=out", "--lockstep-json=results.json", "-n2")
    assert failed(done) == WRONG, done.stdout + done.stderr
    assert "test_model.py:16\n      |     torch.compile(lambda x: x.sin()" in done.stdout
    assert "lockstep: 7 calls checked, 2 not checked" in done.stdout
    assert "not checked: 1, as the compiled call raised" in done.stdout
    result = project.results()["test_model.py::Layers::test_gradient"]
    assert result["divergences"][0]["path"] == "args[0].grad"
    assert "test_library" in (project.folder / "out" / "index.html").read_text()
    assert project.processes() == []


def test_without_forks_copies_are_checked(run_tests):
    done = run_tests("--lockstep", "--lockstep-no-fork")
    assert failed(done) == WRONG - {"Layers::test_gradient"}, done.stdout + done.stderr
    assert "7 calls checked" in done.stdout and "gradients were not checked" in done.stdout


def test_a_known_failure_hides_no_other_bug_in_its_test(project, run_tests):
    chosen = ("--lockstep", "-k", "sine or library")
    assert run_tests(*chosen, "--lockstep-update-known").returncode == 0
    project.write("test_model.py", TESTS.replace("    wave(x)\n", "    wave(x)\n    wave(-x)\n"))
    done = run_tests(*chosen)
    assert failed(done) == {"test_library"} and "1 test unexpected, 1 known" in done.stdout


def test_a_chosen_back_end_replaces_those_of_the_tests(run_tests):
    done = run_tests("--lockstep", "--lockstep-backend=toy_backends:wrong", "-k", "sine")
    assert failed(done) == {"test_sine[right]", "test_sine[wrong]"}
    done = run_tests("--lockstep", "--lockstep-backend=inducter")
    assert done.returncode == 4 and "no back end is registered as 'inducter'" in done.stderr


def test_without_the_flag_no_torch_is_imported(project, run_tests):
    project.write("conftest.py", "")
    project.write("test_model.py", "import sys\ndef test(): assert 'torch' not in sys.modules")
    done = run_tests()
    assert done.returncode == 0 and "lockstep" not in done.stdout
    project.write("lockstep-known.yaml", "format: 2\nfailures: [\n")
    done = run_tests("--lockstep")
    assert done.returncode == 4 and "lockstep-known.yaml:" in done.stderr
