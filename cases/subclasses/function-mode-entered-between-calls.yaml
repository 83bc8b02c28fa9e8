name: function-mode-entered-between-calls
about: >-
  A TorchFunctionMode applies to the calls made inside its block, and not to those before or after
  it.
tags: [mode, torch-function, guard]
program: |
  import torch
  from torch.overrides import TorchFunctionMode

  class AddAsSubtract(TorchFunctionMode):
      def __torch_function__(self, func, types, args=(), kwargs=None):
          return (torch.sub if func is torch.add else func)(*args, **(kwargs or {}))

  @torch.compile
  def step(t):
      return torch.add(t, 3)

  start = torch.zeros(2, device=DEVICE)
  before = step(start)
  with AddAsSubtract():
      inside = step(start)
  after = step(start)
expect:
  - before.tolist() == after.tolist() == [3, 3] and inside.tolist() == [-3, -3]
