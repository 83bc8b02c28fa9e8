name: absent-attribute-appears
about: >-
  An attribute that getattr did not find on the first call is found once it has been set.
tags: [guard, object, setattr]
program: |
  import torch

  class Options:
      pass

  @torch.compile
  def run(options, t):
      return t * getattr(options, "gain", 2)

  options = Options()
  first = run(options, torch.ones(2, device=DEVICE))
  options.gain = 7
  second = run(options, torch.ones(2, device=DEVICE))
expect:
  - second.tolist() == [7, 7]
