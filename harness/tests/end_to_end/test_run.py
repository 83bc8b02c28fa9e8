"""`lockstep run`, `repro` and `doctor` against real PyTorch."""

import subprocess
import xml.etree.ElementTree as ElementTree

import pytest

BACKEND = """
import operator

def subtracts(graph, inputs):
    for node in graph.graph.nodes:
        if node.target is operator.add:
            node.target = operator.sub
    graph.recompile()
    return graph.forward

def broken(graph, inputs):
    raise ImportError("libfast.so is missing")
"""
ADDS = """
@torch.compile(backend="inductor", mode="max-autotune")
def f(x):
    return x + 1
first = f(torch.ones(2))
second = f(torch.ones(2))
"""
OWN_BACKEND = ["--target", "torch:mine.backend:subtracts"]


def test_a_users_back_end_with_known_failures_and_reports(project):
    project.write("mine/backend.py", BACKEND)
    project.case("adds", ADDS)
    project.write("cases/scales.py", "import torch\ny = torch.compile(torch.neg)(torch.ones(2))\n")
    project.case("skipped", "x = 1", "needs: [torch<2]")
    reports = ["--json", "results.json", "--junit", "junit.xml", "--html", "out"]
    run = project.run("run", "cases", *OWN_BACKEND, *reports)

    assert run.returncode == 1
    assert "first is [2.0, 2.0] in eager but [0.0, 0.0] when compiled" in run.stdout
    results = project.results()
    assert [r["verdict"] for r in results.values()] == ["diverges", "conforms", "skipped"]
    adds = results["adds"]
    assert (adds["severity"], adds["graphs"], adds["cache_hits"]) == ("silent", 1, 1)
    assert [(d["line"], d["path"], d["facet"]) for d in adds["divergences"]] == [
        (7, "first", "value")
    ]
    assert len(ElementTree.parse(project.folder / "junit.xml").findall(".//failure")) == 1
    assert (project.folder / "out" / "index.html").exists()
    assert project.run("show", "results.json", "--case", "scales").returncode == 0

    project.write("bug.py", adds["script"])
    assert "AssertionError" in project.run("bug.py", program=project.python).stderr

    assert project.run("run", "cases", *OWN_BACKEND, "--update-known").returncode == 0
    project.write("mine/backend.py", BACKEND.replace("operator.sub", "operator.add  # fixed"))
    fixed = project.run("run", "cases", *OWN_BACKEND)
    assert (fixed.returncode, "now passes  adds" in fixed.stdout) == (1, True)
    assert project.run("bug.py", program=project.python).returncode == 0


def test_the_suite_catches_the_manuals_back_end(project):
    project.environment["PYTHONPATH"] = str(project.root / "docs" / "examples")
    only = ["--case", "neutral-arithmetic-gives-new-tensors", "--json", "results.json"]
    project.run(
        "run", project.root / "cases", "--target", "torch:my_compiler:fold_constants", *only
    )
    (result,) = project.results().values()
    assert result["divergences"][0]["facet"] == "identity"


def test_config_applies_to_its_own_case_only(project):
    program = """
    net = torch.nn.Sequential(torch.nn.Linear(2, 2))
    run = torch.compile(net)
    before = run(torch.ones(2))
    net[0].register_forward_hook(lambda module, args, result: result * 0)
    after = run(torch.ones(2))
    """
    project.case("a", program, "config: {torch._dynamo.config.skip_nnmodule_hook_guards: false}")
    project.case("b", program, "config: {torch._dynamo.config.skip_nnmodule_hook_guards: true}")
    project.case("c", "x = 1", "config: {torch._dynamo.config.no_such_switch: 1}")
    project.case("d", "x = torch.cond(torch.tensor(True), torch.sin, torch.cos, (torch.ones(2),))")
    project.run("run", "cases", "--target", "torch:eager", "--jobs", 1, "--json", "results.json")
    verdicts = [result["verdict"] for result in project.results().values()]
    assert verdicts == ["conforms", "diverges", "invalid", "conforms"]


def test_bad_cases_get_an_error_each_and_the_rest_run(project):
    project.case("good", "x = 1")
    project.case("syntax", "x = 1\ndef f(:\n    pass")
    project.case("typo", "x = 1", "tgas: [a]")
    project.write("cases/malformed.yaml", "program: [")
    run = project.run("run", "cases", "--target", "torch", "--json", "results.json")
    assert run.returncode == 2
    assert "cases/syntax.yaml:5: Python syntax error" in run.stderr
    assert "cases/typo.yaml:1: unknown key `tgas`; did you mean `tags`?" in run.stderr
    assert "cases/malformed.yaml:1: malformed YAML" in run.stderr
    assert list(project.results()) == ["good"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["--filter", "nothing"],
        ["--target", "troch"],
        ["--jobs", "-1"],
        ["--known", "gone.yaml"],
        ["--device", "tpu"],
    ],
)
def test_bad_usage(project, arguments):
    project.case("good", "x = 1")
    run = project.run("run", "cases", *arguments)
    assert (run.returncode, bool(run.stderr)) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--target", "torch", "--python", "/no/such/python"], "cannot be run"),
        (["--target", "torch", "--python", "false"], "died while loading PyTorch"),
        (["--target", "torch:aot_eagre"], "no back end is registered as 'aot_eagre'"),
        (["--target", "torch:mine:broken"], "libfast.so is missing"),
    ],
)
def test_a_broken_installation_is_no_divergence(project, arguments, cause):
    project.write("mine.py", BACKEND)
    project.case("adds", ADDS)
    run = project.run("run", "cases", *arguments)
    assert (run.returncode, "diverges" in run.stdout) == (3, False)
    assert cause in run.stderr


def test_doctor_sees_a_compiler_that_is_switched_off(project):
    project.environment["TORCHDYNAMO_DISABLE"] = "1"
    run = project.run("doctor", "--target", "torch", "--target", "torch:eager")
    assert run.returncode == 3
    assert "works    torch on cpu" in run.stdout
    assert "Unset TORCHDYNAMO_DISABLE" in run.stdout


def test_the_lazy_device_replaces_parameters(project):
    only = ["--case", "module-move-keeps-parameter-identity", "--json", "results.json"]
    project.run("run", project.root / "cases", "--target", "torch", "--device", "lazy", *only)
    (result,) = project.results().values()
    assert (result["divergences"][0]["facet"], result["divergences"][0]["path"]) == (
        "identity",
        "model.weight",
    )


def test_the_lazy_device_draws_what_the_cpu_draws_and_skips_ranks(project):
    program = """
    layer = torch.nn.Linear(3, 2, device=DEVICE)
    x = torch.randn(4, 3, device=DEVICE, requires_grad=True)
    torch.nn.Dropout()(layer(x)).sum().backward()
    """
    project.case("random", program)
    project.case("ranks", "x = 1", "ranks: 2")
    project.run("run", "cases", "--target", "torch", "--device", "lazy", "--json", "results.json")
    assert [r["verdict"] for r in project.results().values()] == ["conforms", "skipped"]


def test_repro_with_ranks_fails_compiled_and_passes_eagerly(project):
    program = """
    @torch.compile
    def f(x):
        return x + torch.compiler.is_compiling()
    x = torch.ones(2)
    torch.distributed.all_reduce(x)
    y = f(x) if torch.distributed.get_rank() else x
    raise KeyError("the end")
    """
    case = project.case("ranks", program, "ranks: 2\nraises: LookupError")
    project.write("bug.py", project.run("repro", case, "--target", "torch:eager").stdout)
    assert "AssertionError" in project.run("bug.py", program=project.python).stderr
    project.environment["TORCHDYNAMO_DISABLE"] = "1"
    assert project.run("bug.py", program=project.python).returncode == 0


def test_repro_tells_which_part_of_a_complex_number_is_nan(project):
    program = """
    @torch.compile
    def f(x):
        return torch.complex(x + torch.compiler.is_compiling(), x * torch.nan)
    y = f(torch.ones(2))
    """
    case = project.case("parts", program)
    project.write("bug.py", project.run("repro", case, "--target", "torch:eager").stdout)
    assert "AssertionError" in project.run("bug.py", program=project.python).stderr
    project.environment["TORCHDYNAMO_DISABLE"] = "1"
    assert project.run("bug.py", program=project.python).returncode == 0


AWKWARD_FOR_A_SCRIPT = """\
raises: ZeroDivisionError
program: |
  from __future__ import print_function
  import numpy
  from random import uniform
  import torch
  text = '''
  import torch
  '''
  draws = [uniform(0, 1), numpy.random.rand()]
  def fails(f: int):
      return 1 / 0
  @fails
  def never(): pass
expect:
  - text.strip() == "import torch"
  - draws == [0.8444218515250481, 0.5488135039273248]
  - fails.__annotations__["f"] is int
"""


def test_a_script_means_what_its_case_means(project):
    case = project.write("case.yaml", AWKWARD_FOR_A_SCRIPT)
    repro = project.run("repro", case, "--target", "torch")
    assert repro.returncode == 0, repro.stderr
    project.write("check.py", repro.stdout)
    script = project.run("check.py", program=project.python)
    assert script.returncode == 0, script.stderr


@pytest.mark.parametrize("count", ["1", "30"])
def test_output_that_cannot_be_written_is_an_error(project, count):
    with open("/dev/full", "w") as full:
        command = [project.program, "generate", "--count", count]
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, "cannot write" in run.stderr) == (2, True)


def test_a_path_that_is_too_long_and_an_empty_shard_get_a_message(project):
    run = project.run("run", "x" * 300)
    assert (run.returncode, "too long" in run.stderr) == (2, True)
    run = project.run("run", project.case("only", "x = 1"), "--shard", "2/2")
    assert (run.returncode, "the shard 2/2 has none" in run.stderr) == (1, True)


def test_a_false_expect_line_shows_the_operand_that_is_no_literal(project):
    case = project.case("absent", "names = ['weight']", "expect: ['\"bias\" in names']")
    assert "names is ['weight']" in project.run("run", case, "--target", "torch:eager").stdout


@pytest.mark.parametrize("target", ["compiled", "torch:eager"])
def test_compiling_what_cannot_be_called_is_the_programs_mistake(project, target):
    case = project.case("no-function", "import torch\nx = torch.compile(torch.ones(1))")
    project.run("run", case, "--target", target, "--json", "out.json")
    assert project.json("out.json")["results"][0]["verdict"] == "invalid"


def test_explain_spells_out_control_characters(project):
    case = project.case("raises", r'raise ValueError("a\x1b[31m")')
    assert r"raises ValueError: a\x1b[31m" in project.run("explain", case).stdout
