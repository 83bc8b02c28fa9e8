name: late-hook-runs-when-hook-guards-are-on
about: >-
  With the compiler's hook guards switched on, a pre-hook added after the first call runs on the
  second.
tags: [hook, module, guard]
config: {torch._dynamo.config.skip_nnmodule_hook_guards: false}
include: [../prelude/affine.py]
program: |
  import torch
  from torch import nn

  net = nn.Sequential(Affine(2.0, 0.0))
  run = torch.compile(net)
  first = run(torch.ones(2, device=DEVICE))
  net[0].register_forward_pre_hook(lambda module, args: (args[0] + 4,))
  second = run(torch.ones(2, device=DEVICE))
expect:
  - second.tolist() == [10, 10]
