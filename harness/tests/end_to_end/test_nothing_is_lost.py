"""Lockstep replaces only what it wrote. These tests run on our own engines."""

import shutil

import pytest

APPENDS = """
log = []
@torch.compile
def step(x):
    log.append(x + 1)
    return x * 2
out = step(torch.ones(3))
"""
DOUBLES = """
out = torch.compile(lambda t: t * 2)(torch.ones(3))
"""
FAULT = ["--fault", "append-lost"]
SEARCH = ["fuzz", *FAULT, "--features", "container.list", "--jobs", 1]
NO_PYTHON = ["--target", "torch", "--python", "/no/such/python"]


def contents(project):
    return {path: path.read_bytes() for path in project.folder.rglob("*") if path.is_file()}


def assert_refused(project, *command, because):
    """Before any work: nothing is printed, and no file changes."""
    before = contents(project)
    refused = project.run(*command)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert because in refused.stderr
    assert contents(project) == before


def edit(path):
    path.write_text(path.read_text().replace("o", "0", 1))
    return path.read_text()


def test_shards_that_update_one_file_of_known_failures_lose_no_entry(project):
    for number in range(8):
        project.case(f"case{number}", APPENDS)
    mine = "failures:  # ours\n- {case: other, target: compiled}  # ask first\n"
    known = project.write("cases/known-failures.yaml", mine)
    shards = [
        project.start("run", "cases", *FAULT, "--update-known", "--shard", f"{index}/8")
        for index in range(1, 9)
    ]
    assert [shard.wait() for shard in shards] == [0] * 8
    assert project.run("run", "cases", *FAULT).returncode == 0
    assert set(mine.splitlines()) < set(known.read_text().splitlines())


@pytest.fixture
def runs(project):
    project.case("appends", APPENDS)
    project.case("doubles", DOUBLES)
    project.run("run", "cases", *FAULT, "--json", "bad.json")
    project.run("run", "cases", "--json", "good.json")


WRITERS = [
    ("run cases --json mine", "mine"),
    ("run cases --junit mine", "mine"),
    ("run cases --html mine", "mine/index.html"),
    ("run cases --html mine", "mine/report.css"),
    ("report bad.json --json mine", "mine"),
    ("report bad.json --junit mine", "mine"),
    ("report bad.json --html mine", "mine/report.js"),
    ("compare bad.json good.json --markdown mine", "mine"),
    ("compare bad.json good.json --html mine", "mine/index.html"),
    ("merge good.json --out mine", "mine/results.json"),
    ("merge good.json --out mine", "mine/report/index.html"),
    ("generate --count 3 --out mine", "mine/generated-0-000002.yaml"),
    ("reduce cases/appends.yaml --fault append-lost --out mine.py", "mine.py"),
    ("fuzz --count 2 --out mine", "mine/summary.json"),
    ("fuzz --count 2 --out mine", "mine/report/index.html"),
]


@pytest.mark.parametrize(("command", "file"), WRITERS)
def test_a_command_replaces_its_own_file_but_no_other_and_no_edit(project, runs, command, file):
    path = project.write(file, "my only copy\n")
    assert_refused(project, *command.split(), because=f"{file}: not replaced")
    path.rename(project.folder / "elsewhere")
    path.symlink_to(project.folder / "elsewhere")
    assert_refused(project, *command.split(), because=f"{file}: not replaced")
    path.unlink()
    path.touch()
    assert project.run(*command.split()).returncode == 0
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))  # as Git may check it out
    assert project.run(*command.split()).returncode == 0
    edit(path)
    assert_refused(project, *command.split(), because="was edited")


def test_an_input_or_another_output_is_not_replaced(project, runs):
    project.run("reduce", "cases/appends.yaml", *FAULT, "--out", "small.yaml")
    project.run("fuzz", "--count", 1, "--out", "campaign")
    for command, because in {
        "reduce small.yaml --out ./small.yaml": "is an input",
        "run cases --json cases/doubles.yaml": "is an input",
        "run cases --json k.yaml --known k.yaml --update-known": "is an input",
        "run cases --json both --junit both": "two outputs",
        "run cases --json both --html both": "the folder of another",
        "run cases --junit good.json": "as a JUnit report",
        "run cases --json campaign/summary.json": "as a file of results",
        "run cases --json cases": "cannot write it",
        "run cases --html good.json": "cannot write it",
        "compare bad.json good.json --markdown bad.json": "is an input",
        "report bad.json --json bad.json": "is an input",
        "report --json bad.json good.json": "a run's own results",
    }.items():
        assert_refused(project, *command.split(), because=because)


def test_a_file_keeps_its_link_and_its_permissions(project, runs):
    (project.folder / "good.json").chmod(0o600)
    (project.folder / "latest.json").symlink_to("good.json")
    project.run("run", "cases", *FAULT, "--json", "latest.json")
    assert project.results("good.json")["appends"]["verdict"] == "diverges"
    assert (project.folder / "good.json").stat().st_mode & 0o777 == 0o600


def test_only_a_reports_own_stale_pages_are_removed(project, runs):
    project.run("report", "bad.json", "--html", "out")
    (stale,) = project.folder.glob("out/pages/*")
    copy = shutil.copy(stale, stale.with_name("keep.result.html"))
    assert project.run("report", "good.json", "--html", "out").returncode == 0
    assert list(project.folder.glob("out/pages/*")) == [copy]


@pytest.mark.parametrize("redirection", ["/dev/stdout >> log", "/dev/fd/3 3>> log"])
def test_writing_to_a_stream_adds_to_its_log(project, runs, redirection):
    log = project.write("log", "yesterday\n")
    project.run("-c", f'"$0" run cases --json {redirection}', project.program, program="sh")
    assert log.read_text().startswith("yesterday\n")
    assert '"case":"appends"' in log.read_text()


@pytest.mark.parametrize(("arguments", "status"), [(["cases", *NO_PYTHON], 3), (["csaes"], 2)])
def test_a_run_that_cannot_start_keeps_the_last_results(project, runs, arguments, status):
    reports = ["--json", "bad.json", "--junit", "bad.xml", "--html", "out"]
    project.run("run", "cases", *FAULT, *reports)
    before = contents(project)
    run = project.run("run", *arguments, *reports)
    assert (run.returncode, "results of an earlier run" in run.stderr) == (status, True)
    assert contents(project) == before


def test_edits_to_a_finding_survive_resuming_and_merging(project):
    for command in ([*SEARCH, "--count", 20, "--out", "out"], ["merge", "out", "--out", "merged"]):
        project.run(*command)
        files = list(project.folder.glob(f"{command[-1]}/*s/*"))
        assert {file.parent.name for file in files} == {"findings", "scripts", "drafts"}
        edits = [edit(file) for file in files]
        again = project.run(*command)
        assert (again.returncode, again.stdout.count("seems edited")) == (1, len(files))
        assert [file.read_text() for file in files] == edits


def test_a_campaign_does_not_replace_what_is_left_of_another(project):
    project.run("fuzz", "--count", 2, "--out", "out")
    (project.folder / "out/campaign.sqlite").unlink()
    assert_refused(project, "fuzz", "--count", 1, "--out", "out", because="campaign is not here")


@pytest.mark.parametrize("inputs", [["bad.json", "good.json"], ["good.json", "bad.json"]])
def test_a_pass_does_not_replace_a_divergence(project, runs, inputs):
    project.run("report", *inputs, "--json", "all.json")
    assert project.run("merge", *inputs, "--out", "merged").returncode == 1
    for file in ("all.json", "merged/results.json"):
        assert project.results(file)["appends"]["verdict"] == "diverges"


def test_a_join_is_replaced_by_the_same_join_or_by_one_that_holds_it(project, runs):
    project.run("merge", "bad.json", "--out", "merged")
    assert_refused(project, "merge", "good.json", "--out", "merged", because="`appends`")
    assert_refused(project, "merge", "merged", "good.json", "--out", "merged", because="`appends`")
    project.run("run", "cases", "--json", "bad.json")
    assert project.run("merge", "bad.json", "--out", "merged").returncode == 0
    assert project.run("merge", "bad.json", "good.json", "--out", "merged").returncode == 0
    for _ in range(2):
        assert project.run("report", ".", "--json", "all.json").returncode == 0


def test_campaigns_with_equal_options_both_count_and_a_resumed_one_counts_once(project):
    project.run(*SEARCH, "--count", 20, "--out", "one")
    project.run(*SEARCH, "--count", 3, "--out", "two")
    shutil.copytree(project.folder / "two", project.folder / "backup")
    for count in (3, 5):
        project.run(*SEARCH, "--count", count, "--out", "two")
        project.run("merge", "one", "two", "backup", "--out", "merged")
        assert project.json("merged/summary.json")["programs"] == 20 + count
    project.run("merge", "two", "merged", "--out", "again")
    assert project.json("again/summary.json")["programs"] == 25


def test_a_merge_leaves_a_campaigns_own_folder_alone(project, runs):
    for seed in (1, 2):
        project.run("fuzz", "--seed", seed, "--count", 2, "--out", seed)
    for inputs in ([2], [1, 2], ["good.json"]):
        assert_refused(project, "merge", *inputs, "--out", 1, because="a campaign of its own")


def test_a_merge_misses_no_shard(project, runs):
    for index in (1, 3):
        shard = ["--shard", f"{index}/3"]
        project.run("run", "cases", *shard, "--json", f"run/{index}.json")
        project.run("fuzz", "--count", 6, *shard, "--out", f"fuzz/{index}")
    assert_refused(project, "merge", "run", "--out", "merged", because="missing: 2/3")
    assert "lacks these shards: 2/3" in project.run("report", "run", "--html", "out").stderr
    other = ["--target", "reference", "--against", "reference"]
    project.run("run", "cases", *other, "--shard", "2/3", "--json", "run/other.json")
    assert_refused(project, "merge", "run", "--out", "merged", because="missing on compiled")

    partial = project.run("merge", "fuzz/1", "fuzz/3", "--out", "campaign")
    assert (partial.returncode, "are missing: 2/3" in partial.stdout) == (2, True)
    project.run("fuzz", "--count", 6, "--shard", "2/3", "--out", "fuzz/2")
    assert project.run("merge", "fuzz/2", "--out", "campaign").returncode == 0


def test_two_folders_may_each_have_a_train_py(project):
    project.write("cases/a/train.py", "import torch" + APPENDS)
    project.write("cases/b/train.py", "import torch" + DOUBLES)
    assert project.run("run", "cases", *FAULT, "--json", "results.json").returncode == 1
    verdicts = {name: result["verdict"] for name, result in project.results().items()}
    assert verdicts == {"a/train": "diverges", "b/train": "conforms"}
    project.run("run", "cases", *FAULT, "--update-known")
    for alone in ([], ["--case", "a/train"]):  # the second is how ctest runs it
        assert project.run("run", "cases/a/train.py", *FAULT, *alone).returncode == 0
    for name in "ab":
        project.run("run", f"cases/{name}", *FAULT, "--json", f"apart/{name}.json")
    project.run("report", "apart", "--json", "all.json")
    assert list(project.results("all.json")) == ["train", "train (cases/b/train.py)"]


def test_a_report_that_is_among_the_inputs_keeps_its_results(project, runs):
    project.run("report", "bad.json", "--json", "all.json")
    assert_refused(project, "report", "all.json", "good.json", "--json", "all.json", because="lost")
    assert project.run("report", "good.json", "--json", "all.json").returncode == 0
