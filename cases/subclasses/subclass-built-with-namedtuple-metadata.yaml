name: subclass-built-with-namedtuple-metadata
about: >-
  A wrapper subclass is built inside the compiled region, its constant metadata held in a namedtuple.
  It must be captured in one graph and come out with its type, inner tensors and metadata.
tags: [subclass, metadata, namedtuple]
link: https://github.com/pytorch/pytorch/issues/133858
include: [../prelude/scaled.py]
program: |
  import collections
  import torch

  Layout = collections.namedtuple("Layout", ["block", "dtype"])

  @torch.compile(fullgraph=True)
  def quantize(x):
      return pack(x * 2, Layout(4, x.dtype)) + 1

  out = quantize(torch.arange(8.0, device=DEVICE))
expect:
  - type(out) is Scaled
  - out.info.block == 4
