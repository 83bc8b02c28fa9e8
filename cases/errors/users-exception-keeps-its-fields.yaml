name: users-exception-keeps-its-fields
about: >-
  An exception of the program's own class reaches the caller with the tensor that it was given.
tags: [exception, object]
program: |
  import torch

  class Overflow(Exception):
      def __init__(self, partial):
          super().__init__("overflow")
          self.partial = partial

  @torch.compile
  def run(t):
      raise Overflow(t * 2)

  try:
      run(torch.ones(2, device=DEVICE))
  except Overflow as error:
      partial = error.partial
expect:
  - partial.tolist() == [2, 2]
