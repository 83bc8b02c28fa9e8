name: deleted-attribute-comes-back-as-a-buffer
about: >-
  An attribute that the call deletes and registers again as a buffer is the new tensor afterwards.
tags: [module, setattr, delattr, buffer, fuzzed]
program: |
  import torch

  @torch.compile
  def freeze():
      kept = block.scale
      del block.scale
      block.register_buffer("scale", kept.detach())

  block = torch.nn.Module()
  block.scale = old = torch.ones(2, device=DEVICE)
  freeze()
expect:
  - block.scale is not old
