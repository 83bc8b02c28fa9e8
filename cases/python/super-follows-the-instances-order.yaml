name: super-follows-the-instances-order
about: >-
  In a diamond of classes, super goes to the next class of the instance, not to the parent of the
  defining class.
tags: [class, inheritance]
program: |
  import torch

  class Base:
      def apply(self, t):
          return t

  class Add(Base):
      def apply(self, t):
          return super().apply(t) + 1

  class Scale(Base):
      def apply(self, t):
          return super().apply(t) * 10

  class Both(Add, Scale):
      pass

  @torch.compile
  def run(t):
      return Both().apply(t)

  out = run(torch.ones(1, device=DEVICE))
expect:
  - out.tolist() == [11]
