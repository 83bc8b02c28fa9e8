name: argument-returned-beside-a-result
about: >-
  An argument that is returned untouched is the caller's own object.
tags: [identity]
program: |
  import torch

  @torch.compile
  def with_residual(t):
      return t * 2, t

  start = torch.ones(2, device=DEVICE)
  doubled, residual = with_residual(start)
expect:
  - residual is start
