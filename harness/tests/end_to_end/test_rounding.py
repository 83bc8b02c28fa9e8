"""What the float64 run excuses, and beside each the nearest mistake that it must not."""

import pytest

VARIANCES = """
import torch

def _with(variance):
    def back_end(graph, inputs):
        for part in graph.modules():
            for node in part.graph.find_nodes(op="call_function", target=torch.var):
                node.target = variance
            part.recompile()
        return graph.forward
    return back_end

def _from_a_rounded_mean(x):
    return (x - x.mean() * (1 + 1e-7)).square().sum() / 4

def _from_squares(x):
    return (x.square().mean() - (x.mean() * (1 + 1e-7)).square()) * 5 / 4

two_passes, one_pass = _with(_from_a_rounded_mean), _with(_from_squares)
"""


@pytest.mark.parametrize(
    ("body", "values"),
    [
        ("torch.var(x)", "[-3.38] * 5"),
        ("torch.var(x)", "[1000.1, 1000.2, 1000.3, 1000.4, 1000.6]"),
        ("torch.cond(x[0] < 0, lambda x: torch.var(x), lambda x: x.sum(), (x,))", "[-3.38] * 5"),
    ],
)
def test_a_variance_may_keep_the_error_of_its_mean_but_not_that_of_squares(project, body, values):
    project.write("variances.py", VARIANCES)
    case = project.case("var", f"y = torch.compile(lambda x: {body})(torch.tensor({values}))")
    assert project.run("run", case, "--target", "torch:variances:two_passes").returncode == 0
    assert project.run("run", case, "--target", "torch:variances:one_pass").returncode == 1


TRANSFORMS = """
import torch

def _by_matrix(pi):
    def transform(x):
        turns = torch.arange(len(x))
        angles = -2 * pi / len(x) * torch.outer(turns, turns)
        return [x.cfloat() @ torch.polar(torch.ones_like(angles), angles)]
    return lambda graph, inputs: transform if "fft" in graph.code else graph

by_matrix, short_pi = _by_matrix(torch.pi), _by_matrix(3.14159)
"""


def test_a_fourier_transform_may_round_like_a_sum_but_not_use_a_short_pi(project):
    project.write("transforms.py", TRANSFORMS)
    case = project.case("fft", "y = torch.compile(lambda x: torch.fft.fft(x))(torch.ones(3) * 640)")
    run = project.run("run", case, "--target", "torch:transforms:by_matrix")
    assert run.returncode == 0, run.stdout
    assert "rounding" in run.stdout
    assert project.run("run", case, "--target", "torch:transforms:short_pi").returncode == 1


SUMS = """
import functools, torch

def in_turn(graph, inputs):
    is_long = inputs[0].numel() >= 1000
    return (lambda x: [functools.reduce(torch.add, x.unbind())]) if is_long else graph

def short_of_one(graph, inputs):
    return (lambda x: [x[1:].sum()]) if inputs[0].numel() >= 1000 else graph
"""


def test_a_sum_of_equal_terms_may_err_one_way_but_not_lose_one(project):
    project.write("sums.py", SUMS)
    for length, back_end, status in ((1000, "in_turn", 0), (20_000, "short_of_one", 1)):
        case = project.case(
            "sum", f"y = torch.compile(lambda x: x.sum())(torch.full([{length}], 0.1))"
        )
        assert project.run("run", case, "--target", f"torch:sums:{back_end}").returncode == status


INSTEAD = """
import torch
F = torch.nn.functional

def back_end(graph, inputs):
    return (lambda x, y: [{}]) if len(inputs) == 2 and inputs[0].shape == (3,) else graph
"""


def status_with(project, body, compiled, inputs):
    project.write("instead.py", INSTEAD.format(compiled))
    program = f"F = torch.nn.functional\nresult = torch.compile(lambda x, y: {body})({inputs})"
    project.environment["PYTHONDONTWRITEBYTECODE"] = "1"  # it is written anew within a second
    case = project.case("one", program)
    return project.run("run", case, "--target", "torch:instead:back_end").returncode


@pytest.mark.parametrize(
    ("body", "compiled", "status"),
    [
        ("x.dot(y).exp()", "(x.dot(y) + 8e-6).exp()", 0),  # two places of the sum
        ("x.dot(y).exp()", "x.dot(y).exp() * 1.0001", 1),
        ("(x[0] + 2) ** x.dot(y)", "(x[0] + 2) ** (x.dot(y) + 8e-6)", 0),
        ("(x.repeat(100).sum() / 6e3) ** 20 * y", "(x.sum() / 60 + 1e-6) ** 20 * y", 0),
        ("(x[1] * 1.1).exp() * y", "(x[1] * 1.1 + 4e-6).exp() * y", 0),
        ("(x[1] * 1.1).exp() * y", "(x[1] * 1.1).exp() * y * 1.0001", 1),
        ("x[1].exp() * y", "(x[1] + 4e-6).exp() * y", 1),  # an input is exact
        ("(x[2] * 1e4 - 299e3) * y", "(x[2] * 1e4 - 299e3) * y + 0.05", 1),
        ("x.dot(y).sqrt()", "x.dot(y).sqrt() * 1.000008", 1),
        ("(x.dot(y) - 60).floor()", "(x.dot(y) - 61).floor()", 1),
    ],
)
def test_a_steep_function_magnifies_its_operands_error_and_no_other(
    project, body, compiled, status
):
    inputs = "torch.tensor([0.25, 29.75, 30]), torch.ones(3)"
    assert status_with(project, body, compiled, inputs) == status


@pytest.mark.parametrize(("error", "status"), [(6e-8, 0), (2e-6, 1)])
@pytest.mark.parametrize("gradient", [1.0, 1e-3])
def test_a_saturated_gradient_may_keep_the_last_place_of_one(project, gradient, error, status):
    body = "torch.ops.aten.tanh_backward(x, y)"
    inputs = f"torch.full((3,), {gradient}), torch.full((3,), 1 - 2**-11)"
    assert status_with(project, body, f"{body} + x * {error}", inputs) == status


LOSS = "F.binary_cross_entropy_with_logits"


@pytest.mark.parametrize(
    ("body", "compiled", "status"),
    [
        (f"{LOSS}(x, y)", f"{LOSS}(x.float(), y)", 0),
        (f"{LOSS}(x, y)", f"{LOSS}(x.float(), y) * 1.02", 1),
        ("x * y / 3", "(x * y / 3).bfloat16().float()", 1),
    ],
)
def test_a_compiler_may_be_finer_than_the_coarsest_operand_but_not_coarser_than_eager(
    project, body, compiled, status
):
    inputs = "torch.ones(3, dtype=torch.bfloat16), torch.ones(3)"
    assert status_with(project, body, compiled, inputs) == status


NORMS = """
import torch

def _with(factor):
    def back_end(graph, inputs):
        def run(*args):
            results = graph(*args)
            args[-1].data.mul_(factor)
            return results
        return run if "batch_norm" in graph.code else graph
    return back_end

rounds, biased = _with(1 + 3e-6), _with(1 - 1 / 300)
"""
NORMALISES = """
F = torch.nn.functional
step = torch.compile(lambda x, mean, var: F.batch_norm(x, mean, var, training=True))
mean, var = torch.zeros(2), torch.ones(2)
y = step(torch.randn(300, 2) * 30, mean, var)
"""


def test_running_statistics_may_round_like_any_variance_but_not_be_biased(project):
    project.write("norms.py", NORMS)
    case = project.case("norm", NORMALISES)
    run = project.run("run", case, "--target", "torch:norms:rounds")
    assert (run.returncode, "rounding" in run.stdout) == (0, True), run.stdout
    assert "var is" in project.run("run", case, "--target", "torch:norms:biased").stdout


@pytest.mark.parametrize(
    ("body", "compiled", "status"),
    [
        ("x.erfc() * y", "x.float().erfc() * y", 1),
        ("x.erfc() * y", "(1 - x.erf()) * y", 0),
        ("x.float().erfc() * y", "(1 - x.float().erf()) * y", 0),
    ],
)
def test_float64_is_not_computed_in_float32_unless_the_program_does(
    project, body, compiled, status
):
    inputs = "torch.tensor([0.25, 0.5, 0.75]).double(), torch.ones(3).double()"
    assert status_with(project, body, compiled, inputs) == status


SHIFTS = """
def _by(error):
    return lambda graph, inputs: lambda *args: [graph(*args)[0] + error]

rounds, wrong = _by(2e-6), _by(1e-4)
"""
CANCELS_AMONG_RANKS = """
from torch.distributed.tensor import Replicate, Shard, distribute_tensor, init_device_mesh
mesh = init_device_mesh("cpu", (2,))
x = distribute_tensor(torch.tensor([[14.0, 16, -15, -14.99]]), mesh, [Shard(1)])
total = torch.compile(lambda x: x.sum(1).redistribute(mesh, [Replicate()]).to_local() * 2)(x)
"""


@pytest.mark.parametrize(("back_end", "status"), [("rounds", 0), ("wrong", 1)])
def test_a_sum_over_ranks_may_round_like_any_sum(project, back_end, status):
    project.write("shifts.py", SHIFTS)
    case = project.case("ranks", CANCELS_AMONG_RANKS, "ranks: 2")
    run = project.run("run", case, "--target", f"torch:shifts:{back_end}")
    assert run.returncode == status, run.stdout
