name: dict-reordered-between-calls-stays-so
about: >-
  A call that updates one value of a dict leaves its keys in the order that the caller gave them
  since the last call.
tags: [guard, dict, fuzzed]
program: |
  import torch

  totals = {"a": torch.ones(2, device=DEVICE), "b": torch.ones(2, device=DEVICE)}

  @torch.compile
  def add(x):
      totals["a"] += x

  add(torch.ones(2, device=DEVICE))
  totals["a"] = totals.pop("a")
  add(torch.ones(2, device=DEVICE))
expect:
  - list(totals) == ["b", "a"]
