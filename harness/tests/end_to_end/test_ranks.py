"""Ranks that go wrong, and campaigns over programs with ranks."""

import pytest

HEALTHY = "x = torch.ones(2)\ntorch.distributed.all_reduce(x)\nassert x.tolist() == [2, 2]"
SKIPPED = "if torch.distributed.get_rank() == 1:\n    torch.distributed.barrier()"
MISMATCHED = "torch.distributed.all_reduce(torch.ones(1 + 99 * torch.distributed.get_rank()))"
DEAD = """
import os
if torch.distributed.get_rank() == 1:
    os.abort()
torch.distributed.barrier()
"""
LOST_WRITE = """
from torch.distributed.tensor import Shard, distribute_tensor, init_device_mesh
mesh = init_device_mesh(DEVICE, (2,))
x = distribute_tensor(torch.zeros(2, 2), mesh, [Shard(0)])
x[0].add_(1)
"""


def reasons_of(project, *options):
    project.case("z-healthy", HEALTHY, "ranks: 2")
    run = project.run("run", "cases", *options, "--jobs", 1, "--json", "results.json")
    results = project.results()
    assert (run.returncode, results.pop("z-healthy")["verdict"]) == (1, "conforms")
    assert {result["verdict"] for result in results.values()} == {"invalid"}
    return [result["reason"] for result in results.values()]


def test_our_engines_say_what_each_rank_waits_in(project):
    project.case("a-mismatched", MISMATCHED, "ranks: 2")
    project.case("b-skipped", SKIPPED, "ranks: 2")
    mismatched, skipped = reasons_of(project)
    assert "rank 0 waits in all_reduce(sum) of float32[1]; rank 1 waits in" in mismatched
    assert "rank 0 has ended; rank 1 waits in barrier" in skipped


def test_gloo_ranks_that_disagree_or_die_end_only_their_case(project):
    project.case("a-mismatched", MISMATCHED, "ranks: 2")
    project.case("b-skipped", SKIPPED, "ranks: 2")
    project.case("c-dead", DEAD, "ranks: 2")
    mismatched, skipped, dead = reasons_of(project, "--target", "torch", "--timeout", 10)
    assert "the baseline's rank" in mismatched
    assert skipped.endswith("the baseline's rank 1 still runs after 10 s")
    assert dead.endswith("the baseline's rank 1 dies of SIGABRT")
    assert project.processes() == []


def test_a_rank_whose_worker_breaks_is_reported_with_its_own_exit(project):
    project.case("a-breaks", "torch.distributed.is_initialized = None", "ranks: 1")
    (reason,) = reasons_of(project, "--target", "torch")
    assert reason.endswith("the baseline exits with status 1")


def test_a_campaign_never_reuses_ranks_after_one_has_failed(project):
    raising = (
        "assert torch.distributed.get_rank() == 0\ntorch.distributed.all_reduce(torch.ones(2))"
    )
    for name, program in enumerate([HEALTHY, raising, HEALTHY, DEAD, HEALTHY, HEALTHY]):
        project.case(name, program, "ranks: 2")
    options = ["--target", "torch", "--corpus", "cases", "--count", 6, "--jobs", 1]
    project.run("fuzz", *options, "--out", "out")
    summary = project.json("out/summary.json")
    assert (summary["programs"], summary["invalid"], summary["findings"]) == (6, 2, [])


TRACES_A_MESH = """
from torch.distributed.tensor import Replicate, distribute_tensor, init_device_mesh
mesh = init_device_mesh(DEVICE, (2,))
x = distribute_tensor(torch.ones(2, requires_grad=True), mesh, [Replicate()])
torch.compile(lambda x: x * {})(x).sum().backward()
"""


def test_a_program_does_not_meet_the_mesh_that_an_earlier_one_traced(project):
    for factor in (2, 3, 4):
        project.case(factor, TRACES_A_MESH.format(factor), "ranks: 2")
    options = ["--target", "torch:aot_eager", "--corpus", "cases", "--count", 3, "--jobs", 1]
    done = project.run("fuzz", *options, "--out", "out")
    summary = project.json("out/summary.json")
    assert (summary["programs"], summary["invalid"], summary["findings"]) == (3, 0, [])
    assert "did not repeat" not in done.stdout


def test_the_planted_fault_is_found_from_no_seeds(project):
    fault = ["--fault", "setattr-unwraps-dtensor"]
    project.run("fuzz", *fault, "--count", 3000, "--max-findings", 1, "--jobs", 1, "--out", "out")
    (finding,) = project.json("out/summary.json")["findings"]
    assert (finding["severity"], finding["facet"]) == ("silent", "type")
    assert "ranks: 1" in (project.folder / "out" / finding["file"]).read_text()
    assert project.run("run", "out/findings", *fault).returncode == 1
    project.run("run", "out/findings", "--json", "results.json")
    assert [result["verdict"] for result in project.results().values()] == ["conforms"]


@pytest.mark.parametrize("target", ["reference", "torch"])
def test_whole_tensors_show_a_lost_write(project, target):
    case = project.case("lost-write", LOST_WRITE, "ranks: 2")
    script = project.run("repro", case, "--target", target, "--against", "whole").stdout
    assert "gathered_tensors['x']" in script
    if target == "torch":
        project.write("bug.py", script)
        assert "AssertionError" in project.run("bug.py", program=project.python).stderr


def test_whole_tensors_cope_with_an_exit_and_a_tensor_without_data(project):
    project.case("exits", "import sys\nsys.exit(0)", "ranks: 1")
    project.case("meta", "x = torch.ones(2, device='meta')", "ranks: 1")
    project.run("run", "cases", "--target", "torch", "--against", "whole", "--json", "results.json")
    assert [r["verdict"] for r in project.results().values()] == ["unsupported", "conforms"]
