"""`lockstep report` and `lockstep compare`, which read stored results and start no target."""

import json


def store(project, file, version="2.13.0", **verdicts):
    results = [
        {
            "case": case,
            "target": "torch:eager",
            "target_info": {"version": version},
            "verdict": word,
        }
        for case, word in verdicts.items()
    ]
    project.write(file, json.dumps({"format": 1, "results": results}))


def text(project, file):
    return (project.folder / file).read_text()


def test_compare_fails_only_on_a_regression(project):
    store(project, "old.json", "2.8.0", a="conforms", b="conforms")
    store(project, "new.json", a="conforms", b="diverges")
    worse = project.run("compare", "old.json", "new.json", "--markdown", "a.md", "--html", "out")
    assert worse.returncode == 1
    assert "b: conforms -> diverges" in worse.stdout
    assert "| b | conforms | diverges |" in text(project, "a.md")
    assert "1 regression, 0 fixes" in text(project, "out/index.html")
    better = project.run("compare", "new.json", "old.json")
    assert (better.returncode, better.stdout.splitlines()[-1]) == (0, "0 regressions, 1 fix")


def test_a_target_that_did_not_start_fails_every_report(project):
    project.write(
        "cases/adds.py", "import torch\nx = torch.compile(lambda t: t + 1)(torch.ones(2))\n"
    )
    targets = ["--target", "compiled", "--target", "torch", "--python", "/no/such/python"]
    reports = ["--json", "all.json", "--junit", "all.xml", "--html", "out"]
    assert project.run("run", "cases", *targets, *reports).returncode == 3
    shown = project.run("show", "all.json")
    assert (shown.returncode, "cannot be run" in shown.stderr) == (3, True)
    assert 'errors="1"' in text(project, "all.xml")
    assert "1 target did not work" in text(project, "out/index.html")


def test_report_joins_shards_and_a_second_join_changes_nothing(project):
    store(project, "shards/1.json", a="conforms")
    store(project, "shards/2.json", b="flaky")
    assert project.run("report", "shards", "--json", "all.json", "--html", "out").returncode == 0
    assert list(project.results("all.json")) == ["a", "b"]
    assert "2 cases on 1 target" in text(project, "out/index.html")
    assert project.run("report", "all.json", "shards", "--json", "again.json").returncode == 0
    assert text(project, "again.json") == text(project, "all.json")


def test_report_takes_one_campaign_at_a_time(project):
    project.write("campaign/summary.json", '{"format": 1, "programs": 1234, "findings": []}')
    assert project.run("report", "campaign", "--html", "out").returncode == 0
    assert "1,234" in text(project, "out/index.html")
    twice = project.run("report", "campaign", "campaign", "--html", "out")
    assert twice.returncode == 2
    assert "lockstep merge" in twice.stderr


def test_a_truncated_newer_or_missing_file_is_bad_input(project):
    store(project, "good.json", a="conforms")
    project.write("cut.json", text(project, "good.json")[:-9])
    project.write("newer.json", '{"format": 2, "results": []}')
    causes = {"cut.json": "truncated", "newer.json": "a newer Lockstep", "no.json": "cannot read"}
    for file, cause in causes.items():
        for command in (["report", file, "--html", "out"], ["compare", "good.json", file]):
            outcome = project.run(*command)
            assert outcome.returncode == 2
            assert file in outcome.stderr
            assert cause in outcome.stderr
    assert not (project.folder / "out").exists()


def test_show_totals_each_release_of_one_python_apart(project):
    store(project, "old.json", "2.8.0", a="conforms")
    store(project, "new.json", a="flaky")
    project.run("report", "old.json", "new.json", "--json", "all.json")
    assert project.run("show", "all.json").stdout.splitlines()[-2:] == [
        "torch:eager 2.8.0: 1 conforms",
        "torch:eager 2.13.0: 1 flaky",
    ]
