about: >-
  An FFT of 1,000 points is about as exact as one of 1,024.
tags: [operator, shape, exported, fuzzed]
program: |
  import torch

  @torch.compile
  def f(x):
      return torch.fft.rfft(x).abs()

  result = f(torch.arange(1000.0).sin())
