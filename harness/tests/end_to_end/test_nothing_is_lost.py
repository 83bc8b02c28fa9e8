"""Lockstep replaces only what it wrote. These tests run on our own engines."""

APPENDS = """
log = []
@torch.compile
def step(x):
    log.append(x + 1)
    return x * 2
out = step(torch.ones(3))
"""
FAULT = ["--fault", "append-lost"]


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
