name: two-attributes-are-exchanged
about: >-
  A tuple assignment exchanges two attributes without copying either tensor.
tags: [object, setattr, identity]
program: |
  import torch

  class Buffers:
      def __init__(self):
          self.front = torch.zeros(2, device=DEVICE)
          self.back = torch.ones(2, device=DEVICE)

  @torch.compile
  def flip(buffers):
      buffers.front, buffers.back = buffers.back, buffers.front
      return buffers.front * 3

  buffers = Buffers()
  was_front = buffers.front
  out = flip(buffers)
expect:
  - buffers.back is was_front and out.tolist() == [3, 3]
