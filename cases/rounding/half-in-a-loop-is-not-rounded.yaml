about: >-
  The body of a `while_loop` may keep its half-precision intermediates in float32 too.
tags: [rounding, inductor]
needs: ["torch>=2.8"]
program: |
  import torch

  def step(turn, total):
      return turn + 1, torch.nn.functional.interpolate(x, (5, 5, 5), mode="trilinear") + 2

  def f(start):
      return torch.while_loop(lambda turn, total: turn < 1, step, (torch.tensor(0), start))

  x = torch.full((1, 1, 1, 1, 1), -16.3, dtype=torch.float16)
  result = torch.compile(f)(torch.ones(1, 1, 5, 5, 5, dtype=torch.float16))
