def test_inductor_draws_the_same_random_numbers_and_a_stale_cached_graph_is_seen(project):
    project.case("random", "x = torch.compile(lambda t: t + torch.rand(4))(torch.ones(4))")
    stale = next(project.root.glob("cases/*/changing-float-argument-is-not-stale.yaml"))
    del project.environment["TMPDIR"]  # Inductor keeps its built headers there
    project.run("run", "cases", stale, "--target", "torch:inductor", "--json", "results.json")
    random, cached = project.results().values()
    assert (random["verdict"], random["graphs"]) == ("conforms", 1)
    if cached["target_info"]["version"].startswith("2.13."):
        assert cached["divergences"][0]["facet"] == "value"


NOTE_BATCH = """
import os
_notes = os.environ["TORCHINDUCTOR_CACHE_DIR"] + "/batches.txt"  # where a campaign may write
with open("/proc/self/maps") as _maps, open(_notes, "a") as _log:
    _log.writelines({_line.split()[4] + "\\n" for _line in _maps if "/built/" in _line})
"""


def test_a_campaign_builds_kernels_together_and_blames_only_the_wrong_ones(project):
    def planted(bug):
        options = {"cpp.inject_relu_bug_TESTING_ONLY": bug}
        return f"x = torch.compile(torch.relu, options={options})(torch.ones(4))"

    def scales(factor):
        return f"x = torch.compile(lambda t: t * {factor}.125)(torch.ones(4))"

    # A batch of eight, and then one that does not compile.
    programs = [scales(factor) + NOTE_BATCH for factor in range(7)]
    programs += [planted("accuracy"), planted("compile_error"), scales(7)]
    for index, program in enumerate(programs):
        project.case(f"p{index}", program)
    del project.environment["TMPDIR"]
    # A kernel left from an earlier run would not wait, and the batches would fall differently.
    project.environment["TORCHINDUCTOR_CACHE_DIR"] = str(project.folder / "inductor")
    command = ["fuzz", "--target", "torch:inductor", "--corpus", "cases", "--count", 10]
    result = project.run(*command, "--jobs", 1, "--batch", 8, "--out", "out")
    summary = project.json("out/summary.json")
    assert (summary["programs"], summary["invalid"]) == (10, 0)
    assert [(f["severity"], f["stage"], f["count"]) for f in summary["findings"]] == [
        ("silent", "inductor", 1),
        ("crash", "inductor", 1),
    ]
    assert "did not repeat" not in result.stdout
    inodes = (project.folder / "inductor/batches.txt").read_text().split()
    assert (len(inodes), len(set(inodes))) == (7, 1)


def test_vector_code_is_tested_from_a_venv_too_and_a_campaign_says_where_it_is_not(project):
    del project.environment["TMPDIR"]
    inherited = project.run("-c", "import sys; print(*sys.path, sep='\\n')", program=project.python)
    project.run("-m", "venv", "--without-pip", "venv", program=project.python)
    packages = next(project.folder.glob("venv/lib/*/site-packages"))
    (packages / "inherited.pth").write_text(inherited.stdout)
    found = project.run(
        "doctor", "--target", "torch:inductor", "--python", "venv/bin/python"
    ).stdout
    assert "works" in found
    assert "scalar" not in found

    project.environment["ATEN_CPU_CAPABILITY"] = "default"
    project.case("p", "x = torch.compile(torch.relu)(torch.ones(4))")
    command = ["fuzz", "--target", "torch:inductor", "--corpus", "cases", "--count", 1]
    assert "vector code goes untested" in project.run(*command, "--out", "out").stdout
