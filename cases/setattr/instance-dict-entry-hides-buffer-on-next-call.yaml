name: instance-dict-entry-hides-buffer-on-next-call
about: >-
  An entry that compiled code writes to a module's instance dict hides the buffer of that name on
  the next call.
tags: [setattr, guard, module, fuzzed]
program: |
  import torch

  @torch.compile
  def step():
      block.__dict__.update(running=block.running + 2)

  block = torch.nn.Module()
  block.register_buffer("running", torch.ones(2, device=DEVICE))
  step()
  step()
expect:
  - block.running.tolist() == [5, 5]
