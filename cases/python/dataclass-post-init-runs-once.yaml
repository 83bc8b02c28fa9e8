name: dataclass-post-init-runs-once
about: >-
  A dataclass that is built in the call and returned has run __post_init__ exactly once.
tags: [dataclass]
program: |
  import dataclasses
  import torch

  @dataclasses.dataclass
  class Batch:
      values: torch.Tensor

      def __post_init__(self):
          self.values = self.values * 2

  @torch.compile
  def load(t):
      return Batch(t + 1)

  batch = load(torch.ones(1, device=DEVICE))
expect:
  - batch.values.tolist() == [4]
