"""Programs from PyTorch's operator and module databases, as `generate` and `fuzz` use them."""

import re

import pytest

BACKEND = """
import torch
from torch._dynamo.backends.common import aot_autograd

aten = torch.ops.aten

def lower(graph, inputs):
    for node in graph.graph.nodes:
        if node.target is aten.flip.default:
            node.args = (node.args[0], node.args[1][:1])  # forgets all axes but the first
        if node.target is aten.tanh_backward.default:
            node.target = aten.sigmoid_backward.default
    graph.recompile()
    return graph

flawed = aot_autograd(fw_compiler=lower)
"""

# Like a quantized weight, it supports one operator, in one place.
PACKED = """
import os
import torch

class Packed(torch.Tensor):
    def __new__(cls, payload):
        return cls._make_wrapper_subclass(cls, payload.shape, dtype=payload.dtype)

    def __init__(self, payload):
        self.payload = payload

    def __tensor_flatten__(self):
        return ["payload"], None

    @staticmethod
    def __tensor_unflatten__(parts, meta, size, stride):
        return Packed(parts["payload"])

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        if func is torch.ops.aten.cos.default:
            os.abort()
        if func is torch.ops.aten.mv.default and not isinstance(args[1], cls):
            return args[0].payload @ args[1]
        raise NotImplementedError(func)

def dies_of_halves(tensor):
    return os.abort() if tensor.dtype == torch.float16 else tensor
"""


def generate(project, *options):
    return project.run("generate", "--python", project.python, *options)


def test_a_seed_gives_the_same_programs_and_eager_runs_them(project):
    for folder, count in (("first", 40), ("second", 10)):
        assert generate(project, "--seed", 5, "--count", count, "--out", folder).returncode == 0
    for file in project.folder.glob("second/*"):
        assert file.read_text() == (project.folder / "first" / file.name).read_text()
    texts = [file.read_text() for file in project.folder.glob("first/operators-*")]
    assert 20 < len(texts) < 40
    assert len(set(re.findall(r"= (torch\.[\w.]+)\(", "".join(texts)))) > 50
    project.run("run", "first", "--target", "torch", "--against", "torch", "--json", "results.json")
    assert [result["verdict"] for result in project.results().values()] == ["conforms"] * 40


def test_features_are_those_of_that_pytorch(project):
    listed = generate(project, "--list").stdout
    assert len(re.findall(r"^  operator\.", listed, re.M)) > 550
    assert len(re.findall(r"^  layer\.", listed, re.M)) > 100
    misspelt = generate(project, "--features", "operator.geloo")
    assert (misspelt.returncode, "operator.geloo" in misspelt.stderr) == (2, True)
    without = project.run("generate", "--features", "operator.gelu")
    assert (without.returncode, "--python" in without.stderr) == (2, True)


def test_two_flawed_operators_are_two_small_findings(project):
    project.write("mine.py", BACKEND)
    features = "operator.flip,operator.tanh,operator.sin,variation.backward"
    target = ["--target", "torch:mine:flawed"]
    search = ["--features", features, "--max-findings", 2, "--time", 600, "--jobs", 1]
    project.run("fuzz", *target, *search, "--out", "out")
    summary = project.json("out/summary.json")
    findings = {finding["id"].rsplit("-", 1)[0]: finding for finding in summary["findings"]}
    assert sorted(findings) == ["value-flip", "value-tanh-backward"]
    for finding in findings.values():
        script = project.run(f"out/scripts/{finding['id']}.py", program=project.python)
        assert "AssertionError" in script.stderr
        source = finding["result"]["source"]
        assert ("filled" in source, len(source) < 400) == (False, True)
    yields = {family["name"]: family for family in summary["families"]}
    counted = yields["source:operators"]
    assert (counted["programs"], counted["findings"]) == (summary["programs"], 2)


WRONG_AT_SEVEN = """
import torch

def back_end(graph, inputs):
    if ".max(" not in graph.code:
        return graph
    def run(*args):
        x = next(x for x in args if x.is_floating_point())
        is_other = x.flatten()[0] == 7 or len(x.unique()) < x.numel()  # the second is its right
        return [y + is_other if y.dim() == 0 else y for y in graph(*args)]
    return run
"""
PARTLY_TIED = """
    def filled(shape, values, dtype):
        return torch.tensor((values * 3)[:shape[0]], dtype=dtype)

    @torch.compile
    def operation(x1, x2):
        y1 = x1.max(0)[1]
        y2 = x2.sort()[1]
        return y1, y2

    x1 = filled((2,), [7.0, 9.0], torch.float32)
    x2 = filled((2,), [4], torch.int64)
    results = operation(x1, x2)
"""


def test_a_program_that_has_become_well_posed_is_not_reduced_to_a_tie(project):
    project.write("mine.py", WRONG_AT_SEVEN)
    case = project.case("tied", PARTLY_TIED)
    project.run("reduce", case, "--target", "torch:mine:back_end", "--out", "small.yaml")
    small = (project.folder / "small.yaml").read_text()
    assert ("7.0" in small, "sort" in small) == (True, False), small


def test_a_stage_leaves_out_the_others_and_says_so(project):
    search = ["fuzz", "--fault", "append-lost", "--max-findings", 1, "--count", 2000]
    assert project.run(*search, "--stage", "compiled", "--out", "own").returncode == 1
    misspelt = project.run(*search, "--stage", "inductor", "--out", "none")
    assert (misspelt.returncode, "compiled" in misspelt.stderr) == (2, True)

    project.write("mine.py", BACKEND)
    options = ["--features", "operator.tanh,variation.backward", "--count", 2, "--jobs", 1]
    done = project.run(
        "fuzz", "--target", "torch:mine:flawed", *options, "--stage", "eager", "--out", "out"
    )
    left_out = re.search(r"(\d+) divergences of other stages", done.stdout)
    assert (done.returncode, int(left_out[1]) >= 2) == (0, True)  # a bundle may have several


def test_a_missing_import_is_told_with_its_cure(project):
    project.write("hidden/expecttest.py", "raise ModuleNotFoundError('no expecttest here')")
    project.environment["PYTHONPATH"] = str(project.folder / "hidden")
    refused = generate(project)
    assert (refused.returncode, "pip install expecttest" in refused.stderr) == (3, True)
    done = project.run("fuzz", "--target", "torch:eager", "--count", 1, "--out", "out")
    assert "are not fuzzed" in done.stdout and "pip install expecttest" in done.stdout
    assert project.json("out/summary.json")["programs"] == 1


@pytest.mark.parametrize("wrap", ["Packed", "dies_of_halves"])
def test_a_subclass_gets_what_it_supports_though_it_kills_eager(project, wrap):
    project.write("packed.py", PACKED)
    features = "operator.mv,operator.cos,operator.exp"
    options = ["--wrap", f"packed:{wrap}", "--features", features, "--count", 8, "--out", "made"]
    assert generate(project, *options).returncode == 0
    assert all("wrap(filled(" in file.read_text() for file in project.folder.glob("made/*"))
    project.run("run", "made", "--target", "torch", "--against", "torch", "--json", "results.json")
    assert [result["verdict"] for result in project.results().values()] == ["conforms"] * 8


def test_the_writer_and_its_rules(project):
    checks = project.root / "harness" / "tests" / "operator_checks.py"
    done = project.run_python("-B", checks)
    assert done.returncode == 0, done.stderr
