name: absent-key-appears
about: >-
  A key that a global dict lacked on the first call is found on the second.
tags: [guard, dict]
program: |
  import torch

  overrides = {}

  @torch.compile
  def run(t):
      return t * overrides.get("gain", 2)

  first = run(torch.ones(2, device=DEVICE))
  overrides["gain"] = 7
  second = run(torch.ones(2, device=DEVICE))
expect:
  - second.tolist() == [7, 7]
