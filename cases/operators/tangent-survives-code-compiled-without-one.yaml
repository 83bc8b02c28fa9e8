about: >-
  Code that was compiled for a plain tensor is not reused for a dual one.
tags: [autograd, forward-ad, inductor, fuzzed]
program: |
  import torch
  from torch.autograd import forward_ad

  @torch.compile
  def f(x):
      return x.sigmoid()

  x = torch.ones(2)
  plain = f(x)
  with forward_ad.dual_level():
      tangent = forward_ad.unpack_dual(f(forward_ad.make_dual(x, x))).tangent
