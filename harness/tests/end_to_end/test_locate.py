"""`lockstep locate`: the stage, the node, a case of it, the pass and the compiler's code."""

import collections
import shutil
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).parent.parent / "programs"
JSON = ["--json", "results.json"]

BACKENDS = """
import torch
from functorch.compile import make_boxed_func
from torch._dynamo.backends.common import aot_autograd

def unchanged(graph, inputs):
    return aot_autograd(fw_compiler=lambda g, _: make_boxed_func(g))(graph, inputs)

def fuses(graph, inputs):
    for node in graph.graph.nodes:
        if node.target == "exp" and node.args[0].target == "neg":
            node.args = node.args[0].args
    graph.recompile()
    return graph.forward
"""


def cause(project):
    (result,) = project.results().values()
    return result["cause"]


def test_a_wrong_gradient_is_traced_to_its_module_and_leaves_a_case_that_fails_alone(project):
    shutil.copy(PROGRAMS / "flaws" / "flaws.py", project.folder)
    model = PROGRAMS / "flaws" / "models" / "training.py"
    target = ["--target", "torch:flaws:flaw_15"]
    assert project.run("locate", model, *target, *JSON, "--html", "out").returncode == 1
    found = cause(project)
    assert [found[key] for key in ("stage", "operator", "module", "backward", "file")] == [
        "flaws:flaw_15",
        "aten.tanh_backward.default",
        "encoder.layers.0.act",
        True,
        str(model),
    ]
    assert found["code"] == model.read_text().splitlines()[found["line"] - 1].strip()
    assert next(layer for layer in found["layers"] if layer["error"])["module"] == found["module"]
    assert "diverges" in project.run("run", found["case"], *target).stdout


def test_nodes_that_are_wrong_only_together_are_a_group(project):
    project.write("mine.py", BACKENDS)
    case = project.case("fused", "torch.compile(lambda x: x.cos().neg().exp() + 1)(torch.ones(2))")
    project.run("locate", case, "--target", "torch:mine:fuses", *JSON)
    found = cause(project)
    assert (found["operator"], found["group"]) == (None, ["Tensor.neg", "Tensor.exp"])


def test_a_back_end_is_not_blamed_for_aot_autograd_whose_functions_are_named(project):
    project.write("mine.py", BACKENDS)
    case = PROGRAMS / "not-the-back-ends-fault.yaml"
    project.run("locate", case, "--target", "torch:mine:unchanged", "--timeout", 2400, *JSON)
    found = cause(project)
    assert found["stage"] == "aot_autograd"
    assert any("_aot_autograd/" in function for function in found["functions"])


def test_inductors_bisector_names_the_lowering(project):
    del project.environment["TMPDIR"]  # Inductor keeps its built headers there
    case = project.case(
        "relu",
        "torch.compile(lambda x: torch.relu(x - 1) * 3)(torch.ones(4))",
        "config: {torch._inductor.config.cpp.inject_relu_bug_TESTING_ONLY: \"'accuracy'\"}",
    )
    project.run("locate", case, "--target", "torch:inductor", *JSON)
    found = cause(project)
    assert (found["stage"], found["operator"]) == ("inductor", "aten.relu.default")
    assert found["pass"].startswith("lowerings: ")


@pytest.mark.parametrize(
    ("fault", "topic", "expected"),
    [
        ("append-lost", "hooks", ("journal", "appends")),
        ("strides-unguarded", "", ("guards", "strides")),
        ("cse-ignores-numbers", "", ("passes", "common subexpressions")),
        ("fused-alpha-ignored", "", ("back end", "fusion")),
    ],
)
def test_our_own_compiler_names_its_stage_and_pass(project, fault, topic, expected):
    project.run("locate", project.root / "cases" / topic, "--fault", fault, *JSON)
    causes = [result["cause"] for result in project.results().values() if result["cause"]]
    named = collections.Counter((found["stage"], found["pass"]) for found in causes)
    assert named.most_common(1)[0][0] == expected
