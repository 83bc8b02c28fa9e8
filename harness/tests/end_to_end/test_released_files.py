"""What release b9f8743 stored opens whole, and is still known for Lockstep's own."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

STORED = Path(__file__).parent / "stored" / "b9f8743"
RESUME = ["fuzz", "--fault", "append-lost", "--features", "container.list", "--seed", 1]
FINDING = "state-list-f1f3ef"


@pytest.fixture(autouse=True)
def stored(project):
    shutil.copytree(STORED, project.folder, dirs_exist_ok=True)


def original(name):
    return json.loads((STORED / name).read_text())


def assert_holds(new, old):
    """Keys may have been added."""
    if isinstance(old, dict):
        for key in old.keys() - {"format"}:
            assert_holds(new[key], old[key])
    elif isinstance(old, list):
        assert len(new) == len(old)
        for new_item, old_item in zip(new, old):
            assert_holds(new_item, old_item)
    else:
        assert new == old


def waiting(folder):
    with closing(sqlite3.connect(folder / "campaign.sqlite")) as database:
        return database.execute("SELECT count(*) FROM hits").fetchone()[0]


def test_results_are_shown_and_joined_with_every_field(project):
    shown = project.run("show", "torch.json")
    assert shown.returncode == 1
    assert "1 conforms, 1 diverges, 1 known, 1 skipped" in shown.stdout
    assert "y is [2.0, 2.0] in eager but [0.0, 0.0] when compiled" in shown.stdout
    assert "`rounding` absorbed" in shown.stdout
    assert project.run("report", "torch.json", "--json", "a.json", "--html", "out").returncode == 0
    assert_holds(project.json("a.json"), original("torch.json"))
    assert project.run("merge", "torch.json", "--out", "merged").returncode == 1
    assert_holds(project.json("merged/results.json"), original("torch.json"))


def test_results_are_compared_with_each_other_and_with_a_new_run(project):
    compared = project.run("compare", "engines.json", "faulty.json", "--markdown", "changes.md")
    assert (compared.returncode, "appends: conforms -> silent: state" in compared.stdout) == (
        1,
        True,
    )
    project.run("run", "cases", "--fault", "append-lost", "--json", "now.json")
    same = project.run("compare", "faulty.json", "now.json")
    assert (same.returncode, "4 results unchanged" in same.stdout) == (0, True)


def test_known_failures_still_match_and_old_reports_are_replaced(project):
    reports = ["--json", "torch.json", "--junit", "torch.xml", "--html", "campaign/report"]
    assert project.run("run", "cases", "--fault", "append-lost", *reports).returncode == 0
    appends = project.results("torch.json")["appends"]
    assert (appends["target"], appends["known"]["reason"][:6]) == ("compiled", "out is")
    assert not list(project.folder.glob(f"campaign/report/pages/{FINDING}*"))


def test_old_results_give_way_only_to_a_join_that_holds_them(project):
    assert project.run("report", "--json", "engines.json", "faulty.json").returncode == 2
    assert project.json("engines.json") == original("engines.json")
    shutil.copy(STORED / "torch.json", project.folder / "all.json")
    assert project.run("report", "torch.json", "faulty.json", "--json", "all.json").returncode == 0


def test_a_campaign_is_reported_and_merged(project):
    assert project.run("report", "campaign", "--html", "out").returncode == 0
    old = original("campaign/summary.json")
    assert old["findings"][0]["title"] in (project.folder / "out/index.html").read_text()
    assert project.run("merge", "campaign", "--out", "merged").returncode == 1
    new = project.json("merged/summary.json")
    for summary in (old, new):
        del summary["findings"][0]["result"]["script"]  # it is made anew from the stored result
    assert_holds(new, old)
    assert waiting(project.folder / "merged") == 32


def test_a_campaign_resumes_with_its_waiting_hits_and_keeps_an_edit(project):
    script = project.folder / f"campaign/scripts/{FINDING}.py"
    edited = script.read_text() + "print('mine')\n"
    script.write_text(edited)
    resumed = project.run(*RESUME, "--count", 200, "--out", "campaign")
    assert (resumed.returncode, "resuming after 190" in resumed.stdout) == (1, True)
    summary = project.json("campaign/summary.json")
    assert (summary["programs"], waiting(project.folder / "campaign")) == (200, 0)
    assert FINDING in [finding["id"] for finding in summary["findings"]]
    assert sum(finding["count"] for finding in summary["findings"]) > 32
    assert script.read_text() == edited
    assert resumed.stdout.count("seems edited") == 1


def test_generated_cases_without_a_seal_are_known_by_their_text(project):
    project.run("generate", "--out", "made")
    (case,) = project.folder.glob("made/*")
    case.write_text(case.read_text().partition("# Lockstep's seal")[0])
    assert project.run("generate", "--features", "hooks", "--out", "made").returncode == 2
    assert project.run("generate", "--out", "made").returncode == 0
