"""What needs all the compilers. ci/compilers runs it."""

import subprocess

import pytest
from end_to_end.conftest import project  # noqa: F401

SILENT = {
    "onnxruntime": "log1p-of-a-small-number",
    "openvino": "log1p-of-a-small-number",
    "tvm": "true-division-of-integers",
    "iree": "clamp-keeps-nan",
    "executorch": "maximum-keeps-nan",
    "torch:openvino": "second-call-leaves-the-first-result",
}


@pytest.mark.parametrize("target", SILENT)
def test_a_script_fails_by_itself_and_passes_eagerly(project, target):  # noqa: F811
    case = project.root / "cases" / "compilers" / f"{SILENT[target]}.yaml"
    check_script(project, case, target)


def test_a_script_leaves_torch_cond_its_own_compile(project):  # noqa: F811
    branch = "lambda x: x / (x + 1)"
    call = f"torch.compile(lambda p, x: torch.cond(p, {branch}, {branch}, (x,)))"
    case = project.case("cond", f"out = {call}(torch.tensor(True), torch.tensor([7]))")
    check_script(project, case, "tvm")


def check_script(project, case, target):  # noqa: F811
    script = project.write("script.py", project.run("repro", case, "--target", target).stdout)

    def run(**environment):
        settings = {**project.environment, **environment}
        return subprocess.run(
            [project.python, script], env=settings, capture_output=True, text=True
        )

    assert "AssertionError" in run().stderr
    assert run(TORCHDYNAMO_DISABLE="1").returncode == 0


def test_openvino_is_given_only_the_inputs_that_it_kept_and_its_errors_are_seen(project):  # noqa: F811
    x = "torch.ones(2, 1)"
    project.case("unused", f"out = torch.compile(lambda x, y: y * 2)({x}, {x} * 3)")
    project.case("fails", f"out = torch.compile(lambda x: x.squeeze(0))({x})")
    project.run("run", "cases", "--target", "openvino", "--json", "results.json")
    results = project.results()
    assert results["unused"]["verdict"] == "conforms"
    assert results["fails"]["severity"] == "crash"
    assert "ParameterMismatch" in results["fails"]["divergences"][0]["message"]


def test_a_fallback_of_openvinos_back_end_is_no_pass_and_hides_nothing(project):  # noqa: F811
    bodies = {
        "compiled": "x * 2 + 1",
        "operator": "torch.special.i0e(x * 2)",
        "lone": "x * 2",  # it makes no partition of one operator
        "wrong": "torch.special.i0e(x), (x / 0 * 0).relu()",
    }
    for name, body in bodies.items():
        project.case(name, f"out = torch.compile(lambda x: ({body}))(torch.ones(2))")
    project.run("run", "cases", "--target", "torch:openvino", "--json", "results.json")
    results = project.results()
    assert {name: result["verdict"] for name, result in results.items()} == {
        "compiled": "conforms",
        "operator": "unsupported",
        "lone": "unsupported",
        "wrong": "diverges",
    }
    assert "aten.special_i0e" in results["operator"]["reason"]


def test_openvino_may_give_singular_vectors_other_signs(project):  # noqa: F811
    project.case("svd", "out = torch.compile(torch.svd)(torch.ones(3, 3) + torch.eye(3).cumsum(0))")
    run = project.run("run", "cases", "--target", "openvino", "--json", "results.json")
    assert (run.returncode, "signs" in project.results()["svd"]["not_compared"]) == (0, True)


ONE = "torch.ones(2)"
LOOP = "torch.while_loop(lambda x: x.sum() < 9, lambda x: (x * 2,), (x,))"


@pytest.mark.parametrize(
    ("target", "function", "argument", "words"),
    [
        ("openvino", "lambda x: x", f"{ONE}.to(torch.uint16)", "KeyError"),
        ("iree", "lambda x: x.clone()", f"{ONE}.to(torch.uint16)", "KeyError"),
        ("executorch", f"lambda x: {LOOP}", ONE, "control flow"),
        ("onnxruntime", "lambda x: x.chalf()", ONE, "KeyError"),
        ("onnxruntime", "lambda x: torch.unique_consecutive(x)", ONE, "not implemented"),
        ("executorch", "lambda x: torch.fft.fft(x)", ONE, "not supported"),
        ("export", "torch.nn.LazyLinear(1)", ONE, "uninitialized parameter"),
        ("onnxruntime", "lambda x: x.clone()", f"{ONE}.to(torch.float8_e5m2)", "ScalarType"),
        (
            "onnxruntime",
            "lambda x: x.as_strided((2,), (1,)) * 2",
            "torch.arange(4.)[::2]",
            "layout",
        ),
        (
            "openvino",
            "lambda x: torch.ops.aten.resize(x, (2, 1))",
            "torch.arange(4.)[::2]",
            "layout",
        ),
    ],
)
def test_a_refusal_is_no_crash(project, target, function, argument, words):  # noqa: F811
    project.case("refused", f"out = torch.compile({function})({argument})")
    project.run("run", "cases", "--target", target, "--json", "results.json")
    result = project.results()["refused"]
    assert (result["severity"], words in result["divergences"][0]["message"]) == ("refusal", True)
