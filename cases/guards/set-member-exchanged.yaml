name: set-member-exchanged
about: >-
  A membership test is decided anew when a set keeps its size and changes its member.
tags: [guard, set]
program: |
  import torch

  enabled = {"bias"}

  @torch.compile
  def run(t):
      return t + 1 if "bias" in enabled else t - 1

  first = run(torch.zeros(2, device=DEVICE))
  enabled.remove("bias")
  enabled.add("norm")
  second = run(torch.zeros(2, device=DEVICE))
expect:
  - second.tolist() == [-1, -1]
