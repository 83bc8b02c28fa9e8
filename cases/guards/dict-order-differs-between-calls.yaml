name: dict-order-differs-between-calls
about: >-
  Two dicts with the same entries in another order are iterated each in its own order.
tags: [guard, dict, order]
program: |
  import torch

  @torch.compile
  def join(parts):
      return torch.cat(list(parts.values()))

  low, high = torch.zeros(1, device=DEVICE), torch.ones(1, device=DEVICE)
  first = join({"low": low, "high": high})
  second = join({"high": high, "low": low})
expect:
  - second.tolist() == [1, 0]
