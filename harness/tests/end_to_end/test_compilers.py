"""Compilers of exported programs. ci/compilers names more of them in LOCKSTEP_COMPILERS."""

import os
import subprocess
import textwrap

import pytest

COMPILERS = os.environ.get("LOCKSTEP_COMPILERS", "export onnxruntime").split()
EXAMPLE = "adapter:my_adapter:Rewriter"

MODEL = """
    model = torch.nn.Sequential(
        torch.nn.Conv2d(1, 2, 3), torch.nn.ReLU(), torch.nn.Flatten(), torch.nn.Linear(8, 3)
    ).eval()
    compiled = torch.compile(model)
    outputs = [compiled(torch.randn(size, 1, 4, 4)) for size in (2, 3, 2)]
"""

# Each does what no such compiler promises. OP is log1p, which the example gets wrong, or sin.
UNPROMISED = {
    "input-writes": """
        def f(x, y):
            y.add_(1)
            return x.OP() * y
        y = torch.zeros(2)
        out = [torch.compile(f)(small, y) for _ in range(2)]
    """,
    "state-writes": """
        norm = torch.nn.BatchNorm1d(2)
        f = torch.compile(lambda x, y: (norm(y), x.OP() * norm.num_batches_tracked))
        out = [f(small, torch.randn(4, 2)) for _ in range(2)]
    """,
    "autograd": """
        out = torch.compile(lambda x: x.OP())(small.requires_grad_())
        out.sum().backward()
    """,
    "aliases": """
        out = torch.compile(lambda x: (x[1:], x.OP()))(small)
        small.add_(5)
    """,
    "strides": "out = torch.compile(lambda x: x.OP().repeat(3, 1).t())(small)",
    "python-effects": """
        log = []
        def f(x):
            log.append(x.OP())
            return log[-1] * len(log)
        out = [torch.compile(f)(small) for _ in range(2)]
    """,
    "random-draws": """
        out = torch.compile(lambda x: (torch.rand(2), x.OP()))(small)
        later = torch.rand(2)
    """,
    "signs": """
        def f(x, matrix):
            u, s, vh = torch.linalg.svd(matrix)
            return u, u * s @ vh * x.OP()
        out = torch.compile(f)(small, torch.tensor([[1.0, 2.0], [3.0, 5.0]]))
    """,
    "errors": """
        f = torch.compile(lambda x, i: x.OP()[i])
        try:
            f(small, torch.tensor([7]))
        except IndexError:
            out = f(small, torch.tensor([1]))
    """,
}
SMALL = "small = torch.tensor([1e-9, 3e-9])\n"

FAULTY = """
    import os, time, torch

    class Faulty:
        promises = ["input-writes"]
        refusals = [("NotImplementedError", "no kernel")]

        def compile(self, program):
            text, module = str(program.graph), program.module()
            if "aten.cos." in text:
                os.abort()
            if "aten.tan." in text:
                time.sleep(600)
            if "aten.exp." in text:
                raise NotImplementedError("no kernel for exp")
            if "aten.log." in text:
                raise NotImplementedError("a bug in the register allocator")
            assert "aten.sqrt." not in text
            wrong = {
                "aten.abs.": lambda x: [module(x)[0].double()],
                "aten.neg.": lambda x: [module(x)[0][None]],
                "aten.floor.": lambda x: [x, *module(x)],
                "aten.add_.": lambda x: module(x.clone()),
                "aten.slice.": lambda x: [module(x)[0] + 1],
                "aten.ceil.": lambda x: [module(x)[0], module(x)[1] + 1],
            }
            return next((run for name, run in wrong.items() if name in text), module)
"""


@pytest.fixture
def example(project):
    project.environment["PYTHONPATH"] = str(project.root / "docs" / "examples")
    return project


def run_script(project, text, **environment):
    script = project.write("script.py", text)
    return subprocess.run(
        [project.python, script],
        env={**project.environment, **environment},
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize("target", COMPILERS)
def test_a_model_conforms_and_is_exported_once_for_each_size(project, target):
    project.case("model", MODEL)
    run = project.run("run", "cases", "--target", target, "--json", "results.json")
    assert run.returncode == 0, run.stdout + run.stderr
    result = project.results()["model"]
    assert (result["graphs"], result["cache_hits"], result["eager_calls"]) == (2, 1, 0)
    assert "autograd" in result["not_compared"]
    assert "not compared: " in run.stdout


def test_a_composite_operator_that_is_defined_after_a_first_export_is_decomposed(project):
    project.case(
        "late",
        """
        first = torch.compile(lambda x: x + 1)(torch.ones(2))
        library = torch.library.Library("mine", "DEF")
        library.define("twice(Tensor x) -> Tensor")
        library.impl("twice", lambda x: x * 2, "CompositeImplicitAutograd")
        second = torch.compile(lambda x: torch.ops.mine.twice(x))(first)
        """,
    )
    project.run("run", "cases", "--target", "onnxruntime", "--json", "results.json")
    result = project.results()["late"]
    assert (result["verdict"], result["graphs"]) == ("conforms", 2)


def test_what_is_not_promised_is_named_and_hides_no_wrong_value(example):
    for name, program in UNPROMISED.items():
        for op in ("sin", "log1p"):
            example.case(f"{name}-{op}", SMALL + textwrap.dedent(program).replace("OP", op))
    example.case(
        "changes-between-calls",
        """
        layer, scale = torch.nn.Linear(2, 2), 2
        f = torch.compile(lambda x, *, shift: {"y": layer(x) * scale + shift, "n": len(x)})
        x = torch.ones(2)
        out = [f(x, shift=1), f(x, shift=2)]
        layer.weight.data.zero_()
        out.append(f(x, shift=2))
        scale = 3
        out.append(f(x, shift=2))
        """,
    )
    example.run("run", "cases", "--target", EXAMPLE, "--json", "results.json")
    results = example.results()
    for name in UNPROMISED:
        right, wrong = results[f"{name}-sin"], results[f"{name}-log1p"]
        assert right["verdict"] == "conforms" and name in right["not_compared"], right
        assert wrong["severity"] == "silent", wrong
        assert {found["facet"] for found in wrong["divergences"]} == {"value"}
    changed = results["changes-between-calls"]
    assert (changed["verdict"], changed["graphs"]) == ("conforms", 4)


def test_each_way_of_failing_is_told_apart_and_costs_its_case_alone(project):
    project.write("faulty.py", FAULTY)
    expected = {
        "x.cos()": ("crash", "crash"),
        "x.exp()": ("refusal", "error"),
        "x.log()": ("crash", "error"),
        "x.sqrt()": ("crash", "error"),
        "x.abs()": ("silent", "dtype"),
        "x.neg()": ("silent", "shape"),
        "x.floor()": ("silent", "type"),
        "x.add_(1) * 2": ("silent", "value"),
        "x[1:]": ("silent", "value"),
        "[x.ceil()] * 2": ("silent", "value"),
        "x * 2 if x.sum() > 0 else x": ("refusal", "error"),
        "x.tan()": ("crash", "timeout"),
    }
    for number, body in enumerate([*expected, "x.sin()"]):
        project.case(f"c{number}", f"x = torch.ones(2)\nout = torch.compile(lambda x: {body})(x)")
    target = "adapter:faulty:Faulty"
    project.run("run", "cases", "--target", target, "--timeout", 5, "--json", "results.json")
    results = project.results()
    for number, body in enumerate(expected):
        result = results[f"c{number}"]
        assert result["verdict"] == "diverges", body
        assert (result["severity"], result["divergences"][0]["facet"]) == expected[body], body
    assert results[f"c{len(expected)}"]["verdict"] == "conforms"


def test_locate_names_the_compilers_operator_or_else_the_export(project):
    project.case(
        "compiler",
        """
        class Head(torch.nn.Module):
            def forward(self, x):
                return torch.log1p(x)
        model = torch.nn.Sequential(torch.nn.Tanh(), Head())
        out = torch.compile(model)(torch.tensor([1e-9]))
        """,
    )
    project.case(
        "export",
        """
        def f(x):
            return x + torch.compiler.is_exporting()
        out = torch.compile(f)(torch.ones(2))
        """,
    )
    double = "torch.zeros(1, dtype=torch.float64)"
    project.case("single", f"out = torch.compile(lambda x: x + 0.1)({double})")
    project.run("locate", "cases", "--target", "onnxruntime", "--json", "results.json")
    results = project.results()
    cause = results["compiler"]["cause"]
    assert (cause["stage"], cause["operator"]) == ("onnxruntime", "aten.log1p.default")
    assert cause["module"] == "1"
    assert results["export"]["cause"]["stage"] == "export"
    # It is rounded to float32, which the usual tolerance of float64 would let pass.
    assert results["single"]["cause"]["operator"] == "aten.add.Tensor"
    # The script needs ONNX Runtime, and nothing of Lockstep's.
    failed = run_script(project, results["compiler"]["script"])
    assert "AssertionError" in failed.stderr.splitlines()[-1] or "not close" in failed.stderr


def test_the_script_of_a_program_with_writes_fails_for_the_wrong_value_alone(example):
    program = SMALL + textwrap.dedent(UNPROMISED["input-writes"]).replace("OP", "log1p")
    case = example.case("writes", program)
    script = example.run("repro", case, "--target", EXAMPLE).stdout
    assert "not close" in run_script(example, script).stderr
    example.environment["PYTHONPATH"] = str(example.folder)
    example.write("my_adapter.py", "class Rewriter:\n  def compile(self, p): return p.module()\n")
    fixed = run_script(example, script)
    assert fixed.returncode == 0, fixed.stderr


def test_doctor_says_what_to_install(project):
    project.write("absent/tvm.py", "raise ModuleNotFoundError(\"No module named 'tvm'\")")
    project.environment["PYTHONPATH"] = str(project.folder / "absent")
    run = project.run("doctor", "--target", "tvm")
    assert run.returncode == 3
    assert "-m pip install --no-deps apache-tvm " in run.stdout


def test_a_campaign_finds_the_wrong_operator_and_no_refusal(example):
    features = "operator.log1p,operator.sort,variation.tiny"
    options = ["--features", features, "--count", 16, "--jobs", 1, "--out", "out"]
    run = example.run("fuzz", "--target", EXAMPLE, *options)
    summary = example.json("out/summary.json")
    assert summary["unsupported"] > 0, run.stdout + run.stderr
    assert [found["cause"]["operator"] for found in summary["findings"]] == ["aten.log1p.default"]
