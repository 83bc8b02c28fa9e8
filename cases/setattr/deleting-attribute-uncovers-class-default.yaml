name: deleting-attribute-uncovers-class-default
about: >-
  Once an instance attribute is deleted, the same name reads the class's value.
tags: [object, delattr, class]
program: |
  import torch

  class Options:
      gain = 2

  @torch.compile
  def reset(options, t):
      custom = t * options.gain
      del options.gain
      return custom, t * options.gain

  options = Options()
  options.gain = 9
  custom, default = reset(options, torch.ones(2, device=DEVICE))
expect:
  - custom.tolist() == [9, 9] and default.tolist() == [2, 2] and vars(options) == {}
