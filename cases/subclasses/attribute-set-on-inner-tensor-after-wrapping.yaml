name: attribute-set-on-inner-tensor-after-wrapping
about: >-
  An attribute that is set on a tensor after it was wrapped is there on the wrapper's inner tensor.
tags: [subclass, setattr, fuzzed]
include: [../prelude/sleeve.py]
program: |
  @torch.compile
  def step(x):
      shifted = x + 2
      wrapped = Sleeve(shifted)
      shifted.note = 7
      return wrapped

  out = step(torch.ones(2, device=DEVICE))
expect:
  - out.payload.note == 7
