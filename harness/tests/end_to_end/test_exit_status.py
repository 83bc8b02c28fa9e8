"""What must not exit with 0. These tests run on our own engines."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from test_nothing_is_lost import APPENDS, DOUBLES, FAULT
from test_released_files import RESUME, STORED


def test_a_campaign_fails_on_a_divergence_that_it_did_not_reduce(project):
    shutil.copytree(STORED / "campaign", project.folder / "out")
    with closing(sqlite3.connect(project.folder / "out/campaign.sqlite")) as database, database:
        database.execute("DELETE FROM reduced")  # which leaves 32 hits that nothing explains
    search = [*RESUME, "--out", "out"]
    stopped = project.run(*search, "--time", 1e-9)
    summary = project.json("out/summary.json")
    assert (summary["findings"], summary["unreduced"]) == ([], 32)
    assert (stopped.returncode, "32 divergences not yet reduced" in stopped.stdout) == (1, True)
    assert project.run("merge", "out", "--out", "merged").returncode == 1
    known = ["--known", "known.yaml"]
    assert project.run(*search, "--count", 1, *known, "--update-known").returncode == 0
    assert project.run("merge", "out", "--out", "merged").returncode == 1
    assert project.run("merge", "out", "--out", "merged", *known).returncode == 0


@pytest.mark.parametrize(("valid", "status"), [(1, 1), (2, 0)])
def test_a_campaign_fails_with_hardly_a_valid_program(project, valid, status):
    for number in range(8):
        project.write(f"corpus/{number}.py", "import torch" + DOUBLES if number < valid else "x")
    assert (
        project.run("fuzz", "--corpus", "corpus", "--count", 8, "--out", "o").returncode == status
    )


def test_a_merge_of_runs_fails_on_a_divergence_that_is_not_known(project):
    project.case("appends", APPENDS)
    project.run("run", "cases", *FAULT, "--json", "shard/results.json")
    merged = project.run("merge", "shard", "--out", "merged")
    assert (merged.returncode, "diverges    appends" in merged.stdout) == (1, True)
    for facet, status in (("state", 0), ("dtype", 1)):
        project.write("k.yaml", f"failures: {{case: appends, target: compiled, facets: {facet}}}")
        merged = project.run("merge", "shard", "--known", "k.yaml", "--out", "merged")
        assert merged.returncode == project.run("show", "merged/results.json").returncode == status


def test_compare_fails_on_an_added_divergence_and_on_a_run_that_broke_off(project):
    project.case("doubles", DOUBLES)
    project.run("run", "cases", *FAULT, "--json", "old.json")
    broken = ["--target", "compiled", "--target", "torch", "--python", "/no/such/python"]
    project.run("run", "cases", *broken, "--json", "broken.json")
    assert project.run("compare", "old.json", "broken.json").returncode == 2
    project.case("appends", APPENDS)
    project.run("run", "cases", *FAULT, "--json", "new.json")
    added = project.run("compare", "old.json", "new.json")
    assert (added.returncode, "appends: - -> silent: state" in added.stdout) == (1, True)
    project.run("run", "cases", *FAULT, "--json", "new.json", "--update-known")
    assert project.run("compare", "old.json", "new.json").returncode == 0


def test_a_misspelt_need_is_an_error_and_a_missing_module_skips(project):
    project.case("doubles", DOUBLES)
    project.case("needs", DOUBLES, "needs: [transformers, a_module_of_ours, import cudf]")
    assert project.run("run", "cases").returncode == 0
    project.case("needs", DOUBLES, "needs: [cdua]")
    run = project.run("run", "cases")
    assert run.returncode == 2
    assert "cases/needs.yaml:1: unknown need `cdua`; did you mean `cuda`?" in run.stderr


def test_the_suite_has_a_name_in_any_folder(project):
    listed = project.run("list", "@suite/hooks", "--case", "hook-removes-itself")
    assert str(project.root / "cases/hooks/hook-removes-itself.yaml") in listed.stdout
    assert project.run("list", "@suite/no-such-topic").returncode == 2


def test_a_program_that_was_parted_from_its_suite_says_so(project):
    alone = shutil.copy(project.program, project.folder / "tmp")
    done = project.run("run", "@suite", program=alone)
    assert done.returncode == 2
    assert "the suite is not installed at" in done.stderr
