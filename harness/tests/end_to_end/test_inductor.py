def test_inductor_draws_the_same_random_numbers_and_a_stale_cached_graph_is_seen(project):
    project.case("random", "x = torch.compile(lambda t: t + torch.rand(4))(torch.ones(4))")
    stale = next(project.root.glob("cases/*/changing-float-argument-is-not-stale.yaml"))
    del project.environment["TMPDIR"]  # Inductor keeps its built headers there
    project.run("run", "cases", stale, "--target", "torch:inductor", "--json", "results.json")
    random, cached = project.results().values()
    assert (random["verdict"], random["graphs"]) == ("conforms", 1)
    if cached["target_info"]["version"].startswith("2.13."):
        assert cached["divergences"][0]["facet"] == "value"
