about: >-
  Shuffling the channels does not change the memory format.
tags: [operator, inductor, fuzzed]
program: |
  import torch
  import torch.nn.functional as F

  @torch.compile
  def f(x):
      return F.channel_shuffle(x, 2)

  result = f(torch.ones(1, 2, 2, 3).contiguous(memory_format=torch.channels_last))
