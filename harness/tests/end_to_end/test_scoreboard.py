"""`lockstep operators`, on a back end with a flaw of each kind."""

import json
import signal

BACKEND = """
import torch

def flawed(graph, inputs):
    calls = [node for node in graph.graph.nodes if node.op == "call_function"]
    for node in calls:
        if node.target is torch.sin:
            raise KeyError("no rule")
        if node.target is torch.tanh:
            node.target = torch.sigmoid
            # This error must not hide the wrong result of the other calls.
            if len(calls) > 1:
                raise KeyError("too many")
    graph.recompile()
    return graph.forward
"""
FLAWED = ["--target", "torch:mine:flawed", "--jobs", 1]


def test_a_shard_resumes_and_each_bad_cell_has_its_outcome_and_a_case(project):
    project.write("mine.py", BACKEND)
    # Dynamo will not trace `allclose`. Every second operator is the other shard's.
    names = ["allclose", "atan", "cos", "exp", "sin", "ta[n]", "tanh"]
    chosen = [word for name in names for word in ("--operator", name)]
    command = ["operators", *FLAWED, *chosen, "--dtype", "float32", "--shard", "1/2"]
    running = project.start(*command, "--html", "out")
    assert any(line.startswith("crashes") for line in running.stdout)
    running.send_signal(signal.SIGINT)
    running.communicate()
    (column,) = project.json("out/scoreboard.json")["columns"]
    assert (running.returncode, column["complete"]) == (130, False)
    other = project.run(*command, "--seed", 1, "--html", "out")
    assert (other.returncode, "--seed 0" in other.stderr) == (2, True)

    resumed = project.run(*command, "--html", "out")
    assert (resumed.returncode, "resuming after 3 cells" in resumed.stdout) == (1, True)
    cells = {cell["operator"]: cell for cell in project.json("out/scoreboard.json")["cells"]}
    assert {name: cell["outcome"] for name, cell in cells.items()} == {
        "allclose": "refused",
        "cos": "conforms",
        "sin": "crashes",
        "tanh": "wrong",
    }
    project.run("run", "out/cases", *FLAWED, "--json", "results.json")
    assert {name: result["severity"] for name, result in project.results().items()} == {
        "allclose-float32": "refusal",
        "sin-float32": "crash",
        "tanh-float32": "silent",
    }


HANGING = """
import time

def hanging(graph, inputs):
    if "cosh" in graph.code:
        time.sleep(600)
    return graph.forward
"""


def test_a_hang_is_a_crash_and_is_not_reduced(project):
    project.write("mine.py", HANGING)
    cell = ["--operator", "cosh", "--dtype", "float32", "--samples", 1, "--json", "board.json"]
    project.run("operators", "--target", "torch:mine:hanging", "--timeout", 5, *cell)
    (found,) = project.json("board.json")["cells"]
    assert (found["outcome"], found["result"]["divergences"][0]["kind"]) == ("crashes", "hang")
    assert "fullgraph=True" in found["case"]  # which the reducer would drop


def test_a_join_needs_every_shard_and_keeps_the_worse_cell(project):
    def board(name, shard, outcomes, form=1):
        column = {"target": {"name": "tvm", "version": "1"}, "shards": [shard], "complete": True}
        cells = [
            {"operator": operator, "dtype": "int8", "target": "tvm 1", "outcome": outcome}
            for operator, outcome in outcomes.items()
        ]
        project.write(name, json.dumps({"format": form, "columns": [column], "cells": cells}))
        return ["--join", name]

    one = board("one.json", "1/2", {"abs": "conforms"})
    two = board("two.json", "2/2", {"neg": "refused"})
    part = project.run("operators", *one)
    assert (part.returncode, "lacks the shards 2/2" in part.stderr) == (2, True)
    assert project.run("operators", *one, *two).returncode == 0
    assert project.run("operators", *one, *two, "--json", "one.json").returncode == 2
    again = board("again.json", "2/2", {"neg": "wrong"})
    assert project.run("operators", *one, *again, *two, "--json", "all.json").returncode == 1
    assert [cell["outcome"] for cell in project.json("all.json")["cells"]] == ["conforms", "wrong"]
    newer = project.run("operators", *board("newer.json", "1/2", {}, 99))
    assert (newer.returncode, "format 99" in newer.stderr) == (2, True)
