name: instance-attribute-comes-to-hide-method
about: >-
  A function stored on an instance hides the class's method of that name from then on.
tags: [guard, object, method]
program: |
  import torch

  class Rule:
      def apply(self, t):
          return t + 1

  @torch.compile
  def run(rule, t):
      return rule.apply(t)

  rule = Rule()
  first = run(rule, torch.ones(2, device=DEVICE))
  rule.apply = lambda t: t * 9
  second = run(rule, torch.ones(2, device=DEVICE))
expect:
  - second.tolist() == [9, 9]
