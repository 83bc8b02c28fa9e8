name: attribute-comes-to-hide-getattr
about: >-
  An attribute that the first call stored is read by the second, in place of what `__getattr__`
  gives.
tags: [guard, setattr, fuzzed]
program: |
  import torch

  class Counters:
      def __getattr__(self, name):
          return 0

  @torch.compile
  def step(t):
      counters.steps += 1
      return t * 2

  counters = Counters()
  step(torch.ones(2, device=DEVICE))
  step(torch.ones(2, device=DEVICE))
expect:
  - counters.steps == 2
