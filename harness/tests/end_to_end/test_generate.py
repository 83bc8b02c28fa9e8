"""`lockstep generate`, `lockstep reduce`, and campaigns with a user's own subclass."""


def test_generated_cases_and_their_mutants_conform_on_our_engines(project):
    assert project.run("generate", "--seed", 3, "--count", 20, "--out", "made").returncode == 0
    assert (
        project.run("generate", "--mutate", "made", "--count", 10, "--out", "near").returncode == 0
    )
    assert project.run("run", "made", "near", "--strict", "--json", "results.json").returncode == 0
    assert [result["verdict"] for result in project.results().values()] == ["conforms"] * 30


def test_bad_generator_options_are_usage_errors(project):
    for option in (["--features", "hook"], ["--weight", "hooks"], ["--wrap", "no colon"]):
        refused = project.run("generate", *option)
        assert (refused.returncode, option[1] in refused.stderr) == (2, True)


def test_reduce_writes_a_small_case_that_still_diverges(project):
    program = """
    log = []
    @torch.compile
    def step(x, y):
        unused = y.flip(0) * 3
        log.append(x + 1)
        return x * y
    out = step(torch.ones(3), torch.ones(3))
    """
    project.case("large", program)
    fault = ["--fault", "append-lost"]
    assert project.run("reduce", "cases/large.yaml", *fault, "--out", "small.yaml").returncode == 0
    small = (project.folder / "small.yaml").read_text()
    assert ("log.append" in small, "flip" in small) == (True, False)
    assert project.run("run", "small.yaml", *fault).returncode == 1

    conforming = project.run("reduce", "cases/large.yaml", "--out", "none.yaml")
    assert (conforming.returncode, (project.folder / "none.yaml").exists()) == (1, False)


def test_the_manuals_subclass_has_its_bug_found_and_gets_only_what_it_supports(project):
    project.environment["PYTHONPATH"] = str(project.root / "docs" / "examples")
    options = ["--wrap", "my_subclass:Sealed", "--features", "values.arithmetic", "--count", 8]
    project.run("fuzz", "--target", "torch:aot_eager", *options, "--out", "out")
    summary = project.json("out/summary.json")
    assert (summary["invalid"], summary["programs"]) == (0, 8)
    assert any(".label is 'derived'" in finding["title"] for finding in summary["findings"])


def test_the_manuals_subclass_is_caught_without_pytorch(project):
    project.environment["PYTHONPATH"] = str(project.root / "docs" / "examples")
    project.environment["LOCKSTEP_PYTHON"] = "/no/python"
    options = ["--max-findings", 1, "--count", 50, "--out", "out"]
    assert project.run("fuzz", "--wrap", "my_subclass:Sealed", *options).returncode == 1
    assert "Sealed.label is 'derived'" in project.json("out/summary.json")["findings"][0]["title"]

    (project.folder / "outside.py").write_text("import torch\nimport numpy\n")
    for wrap, message in [
        ("absent:Sealed", "there is no absent.py"),
        ("my_subclass:Open", "my_subclass.py: does not define Open"),
        ("outside:wrap", "outside.py:2: our own engines cannot run"),
    ]:
        refused = project.run("fuzz", "--wrap", wrap, "--out", "refused")
        assert (refused.returncode, message in refused.stderr) == (2, True)
