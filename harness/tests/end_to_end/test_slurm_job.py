"""ci/slurm-job, with the variables that Slurm gives a task. ci/check-slurm uses a real Slurm."""

import pytest


@pytest.fixture(autouse=True)
def cases(project):
    project.environment["LOCKSTEP"] = project.program
    for number in range(8):
        project.case(f"case{number}", "x = torch.compile(lambda t: t + 1)(torch.ones(2))")


def submit(project, tasks, *options):
    statuses = []
    for task in tasks:
        array = {"ID": task, "MIN": tasks[0], "MAX": tasks[-1], "COUNT": len(tasks)}
        project.environment.update({f"SLURM_ARRAY_TASK_{k}": str(v) for k, v in array.items()})
        job = project.run("shards", "run", "cases", *options, program=project.root / "ci/slurm-job")
        statuses.append(job.returncode)
    return statuses


def merge(project):
    return project.run("merge", *project.folder.glob("shards/*"), "--out", "merged").returncode


def test_an_array_with_a_step_and_a_resubmitted_task_cover_every_case_once(project):
    assert submit(project, [1, 3, 5, 7]) == [0] * 4
    (project.folder / "shards/3/results.json").unlink()
    assert submit(project, [5]) == [0]
    shards = [project.results(f"shards/{index}/results.json") for index in range(1, 5)]
    assert [len(shard) for shard in shards] == [2] * 4
    assert (merge(project), len(project.results("merged/results.json"))) == (0, 8)
    assert submit(project, [2, 9]) == [2, 2]


def test_an_uneven_array_is_refused(project):
    assert submit(project, [1, 2, 4]) == [2] * 3


def test_a_task_that_cannot_start_does_not_pass_with_its_last_results(project):
    submit(project, [0, 1])
    assert submit(project, [1], "--target", "torch", "--python", "/no/such/python") == [3]
    assert merge(project) == 3
    assert len(project.results("shards/2/earlier/results.json")) == 4
