name: random-draws-are-not-merged-or-replayed
about: >-
  Two random draws in one call differ from each other, and from those of the next call.
tags: [device, random]
program: |
  import torch

  @torch.compile
  def noise():
      return torch.rand(4, device=DEVICE), torch.rand(4, device=DEVICE)

  def compare_draws():
      (a, b), (c, _) = noise(), noise()
      return torch.equal(a, b), torch.equal(a, c)

  repeats = compare_draws()
expect:
  - repeats == (False, False)
