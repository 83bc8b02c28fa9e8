name: context-manager-swallows-exception
about: >-
  A context manager whose __exit__ returns true sees the exception, and the code after its block
  goes on.
tags: [exception, context-manager]
program: |
  import torch

  class Forgive:
      def __enter__(self):
          return self

      def __exit__(self, kind, error, trace):
          self.forgave = kind is KeyError
          return True

  @torch.compile
  def run(guard, options, t):
      with guard:
          t = t + 1
          t = t * options["gain"]
      return t + 10

  guard = Forgive()
  out = run(guard, {}, torch.zeros(2, device=DEVICE))
expect:
  - out.tolist() == [11, 11] and guard.forgave
