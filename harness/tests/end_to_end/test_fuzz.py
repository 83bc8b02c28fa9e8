"""Campaigns against PyTorch, with a back end that has a bug for them to find."""

import resource
import subprocess

BACKEND = """
import operator

def subtracts(graph, inputs):
    for node in graph.graph.nodes:
        if node.target is operator.add:
            node.target = operator.sub
    graph.recompile()
    return graph.forward
"""


def test_a_finding_is_handed_over_and_survives_a_kill(project):
    project.write("mine.py", BACKEND)
    target = ["--target", "torch:mine:subtracts"]
    command = ["fuzz", *target, "--features", "control.loop", "--out", "out", "--jobs", 1]
    running = project.start(*command)
    assert any(line.startswith("found ") for line in running.stdout)
    second = project.run(*command)
    assert (second.returncode, "another campaign is running" in second.stderr) == (2, True)
    running.kill()
    running.communicate()
    before = project.json("out/summary.json")
    finding = before["findings"][0]
    assert (finding["severity"], finding["stage"]) == ("silent", "mine:subtracts")
    assert len((project.folder / "out" / finding["file"]).read_text().splitlines()) < 20

    known = ["--known", "known.yaml"]
    resumed = project.run(*command, "--count", before["programs"] + 3, *known, "--update-known")
    assert (resumed.returncode, "resuming after" in resumed.stdout) == (0, True)
    after = project.json("out/summary.json")
    assert after["programs"] == before["programs"] + 3
    assert finding["file"] in [kept["file"] for kept in after["findings"]]

    assert project.run("run", "out/findings", *target, *known).returncode == 0
    script = project.run(f"out/scripts/{finding['id']}.py", program=project.python)
    assert "AssertionError" in script.stderr
    assert "```python" in (project.folder / f"out/drafts/{finding['id']}.md").read_text()
    assert (project.folder / "out/report/index.html").exists()


def test_a_full_disk_is_an_error_and_the_campaign_resumes(project):
    command = ["fuzz", "--target", "reference", "--against", "reference", "--out", "out"]
    assert project.run(*command, "--count", 5).returncode == 0
    full = subprocess.run(
        [project.program, *command, "--count", "500"],
        cwd=project.folder,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert (full.returncode, "out/" in full.stderr) == (2, True)
    assert project.json("out/summary.json")["programs"] == 5
    assert project.run(*command, "--count", 20).returncode == 0
    assert project.json("out/summary.json")["programs"] == 20


def test_four_shards_cover_what_one_run_does(project):
    engines = ["--target", "reference", "--against", "reference"]
    suite = project.root / "cases" / "hooks"
    project.run("fuzz", *engines, "--count", 101, "--out", "whole")
    project.run("run", suite, *engines, "--json", "whole/results.json")
    for index in range(1, 5):
        shard = ["--shard", f"{index}/4"]
        project.run("fuzz", *engines, "--count", 101, *shard, "--out", f"fuzz/{index}")
        project.run("run", suite, *engines, *shard, "--json", f"run/{index}/results.json")
    for kind in ("fuzz", "run"):
        shards = project.folder.glob(f"{kind}/*")
        assert project.run("merge", *shards, "--out", "merged").returncode == 0

    whole, merged = project.json("whole/summary.json"), project.json("merged/summary.json")
    for key in ("programs", "families", "pairs"):
        assert merged[key] == whole[key]
    assert len(project.json("merged/results.json")["results"]) == len(
        project.results("whole/results.json")
    )
    assert (
        project.results("merged/results.json").keys()
        == project.results("whole/results.json").keys()
    )


def test_the_command_that_a_refusal_names_resumes(project):
    assert project.run("fuzz", "--features", "hooks", "--count", 2, "--out", "out").returncode == 0
    refused = project.run("fuzz", "--count", 4, "--out", "out")
    options = refused.stderr.split("`")[1].split()
    resumed = project.run("fuzz", *options, "--weight", "hooks=2", "--count", 4, "--out", "out")
    assert (resumed.returncode, "resuming after 2" in resumed.stdout) == (0, True)


def test_a_merge_marks_known_findings(project):
    search = ["--fault", "append-lost", "--max-findings", 1, "--count", 2000]
    project.run("fuzz", *search, "--known", "known.yaml", "--update-known", "--out", "shard")
    project.run("merge", "shard", "--known", "known.yaml", "--out", "marked")
    project.run("merge", "shard", "--out", "plain")
    marked, plain = (
        project.json(f"{name}/summary.json")["findings"][0]["result"]
        for name in ("marked", "plain")
    )
    assert (bool(marked.get("known")), bool(plain.get("known"))) == (True, False)


def test_campaigns_that_differ_only_in_weights_both_count_in_a_merge(project):
    for family in ("hooks", "memory"):
        project.run("fuzz", "--weight", f"{family}=3", "--count", 5, "--out", family)
    project.run("merge", "hooks", "memory", "--out", "merged")
    assert project.json("merged/summary.json")["programs"] == 10


def test_the_first_programs_that_were_left_out_are_kept_with_their_reasons(project):
    for number in range(12):
        project.write(f"corpus/invalid{number:02}", f"x = missing_{number}\n")
    project.write("corpus/unsupported", "x = 1j\n")
    project.write("corpus/valid", "x = 1\n")
    done = project.run("fuzz", "--corpus", "corpus", "--count", 14, "--jobs", 1, "--out", "out")
    assert "out/left-out" in done.stdout
    project.run("merge", "out", "--out", "merged")
    kept = {file.stem: file.read_text() for file in project.folder.glob("merged/left-out/*")}
    assert set(kept) == {f"invalid-0-{number}" for number in range(10)} | {"unsupported-0-12"}
    assert "NameError" in kept["invalid-0-3"]
    project.run("run", "merged/left-out/unsupported-0-12.yaml", "--json", "again.json")
    assert project.json("again.json")["results"][0]["verdict"] == "unsupported"


def test_a_finding_is_replayed_under_the_limits_that_it_was_found_under(project):
    limits = "--timeout 7.5 --memory 4000"
    search = ["fuzz", "--fault", "append-lost", "--max-findings", 1, "--out", "out"]
    project.run(*search, *limits.split())
    assert project.json("out/summary.json")["findings"][0]["result"]["replay"].endswith(limits)
    assert "resuming after" in project.run(*search).stdout


def test_faults_that_look_alike_are_one_finding_each(project):
    faults = "cse-ignores-numbers,fused-alpha-ignored"
    project.run("fuzz", "--fault", faults, "--features", "values", "--count", 300, "--out", "out")
    findings = project.json("out/summary.json")["findings"]
    passes = sorted(finding["result"]["cause"]["pass"] for finding in findings)
    assert passes == ["common subexpressions", "fusion"]
    assert sum(finding["count"] for finding in findings) > 2
