name: aliased-out-argument-is-transposed-after-a-break
about: >-
  Transposing an `out=` result in place after a graph break changes the caller's tensor, also when
  that is a view of the operand.
tags: [metadata, out, graph-break, fuzzed]
program: |
  import torch

  def pause():
      torch._dynamo.graph_break()

  @torch.compile
  def step(x, y):
      stored = torch.mul(x, x, out=y)
      pause()
      stored.transpose_(0, 1)

  x = torch.tensor([[1.0, 2.0], [3.0, 4.0]], device=DEVICE)
  y = x[:]
  step(x, y)
expect:
  - y.tolist() == [[1, 9], [4, 16]]
