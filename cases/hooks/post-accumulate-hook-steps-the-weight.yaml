name: post-accumulate-hook-steps-the-weight
about: >-
  A post-accumulate hook finds the finished gradient, applies it and clears it, as an optimizer
  fused into backward does.
tags: [hook, autograd, parameter]
include: [../prelude/affine.py]
program: |
  import torch

  def step(parameter):
      with torch.no_grad():
          parameter.sub_(parameter.grad)
      parameter.grad = None

  layer = Affine(5.0, 0.0)
  layer.weight.register_post_accumulate_grad_hook(step)
  torch.compile(layer)(torch.full((2,), 2.0, device=DEVICE)).sum().backward()
expect:
  - layer.weight.tolist() == [3, 3] and layer.weight.grad is None
