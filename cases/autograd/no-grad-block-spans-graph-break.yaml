name: no-grad-block-spans-graph-break
about: >-
  A no_grad block holds on both sides of a graph break inside it, and ends where it ends.
tags: [autograd, grad-mode, graph-break]
program: |
  import torch

  @torch.compile
  def run(w):
      with torch.no_grad():
          before = w * 2
          torch._dynamo.graph_break()
          after = w * 3
      return before, after, w * 4

  outs = run(torch.ones(2, device=DEVICE, requires_grad=True))
expect:
  - '[out.requires_grad for out in outs] == [False, False, True]'
