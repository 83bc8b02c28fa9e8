name: method-patched-on-class-between-calls
about: >-
  A method that is replaced on a base class applies to an existing instance of a derived class.
tags: [guard, class, method]
program: |
  import torch

  class Base:
      def apply(self, t):
          return t + 1

  class Derived(Base):
      pass

  @torch.compile
  def run(rule, t):
      return rule.apply(t)

  rule = Derived()
  first = run(rule, torch.ones(2, device=DEVICE))
  Base.apply = lambda self, t: t * 9
  second = run(rule, torch.ones(2, device=DEVICE))
expect:
  - second.tolist() == [9, 9]
