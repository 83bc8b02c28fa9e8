name: call-method-replaced-on-class-inside-call
about: >-
  A __call__ that is assigned to a class inside the compiled function is the one that its instances
  run afterwards.
tags: [setattr, class, fuzzed]
program: |
  import torch

  class Policy:
      def __call__(self, value):
          return value + 5

  @torch.compile
  def update(t):
      Policy.__call__ = lambda self, value: value
      return policy(t)

  policy = Policy()
  out = update(torch.ones(2, device=DEVICE))
expect:
  - out.tolist() == [1, 1]
