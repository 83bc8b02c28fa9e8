name: returned-closures-share-a-cell
about: >-
  Two functions that a call returns go on sharing the variable that they both close over.
tags: [closure, nonlocal]
program: |
  import torch

  @torch.compile
  def accumulator(t):
      total = t * 2

      def add(amount):
          nonlocal total
          total = total + amount

      return add, lambda: total

  add, read = accumulator(torch.ones(1, device=DEVICE))
  add(5)
  out = read()
expect:
  - out.tolist() == [7]
