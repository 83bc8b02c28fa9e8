name: unused-draw-advances-the-generator
about: A random draw whose result is unused still moves the generator on.
tags: [random]
program: |
  import torch

  @torch.compile
  def second_draw(t):
      torch.rand_like(t)
      return torch.rand_like(t)

  torch.manual_seed(1)
  out = second_draw(torch.zeros(3, device=DEVICE))
  torch.manual_seed(1)
  first = torch.rand(3, device=DEVICE)
expect:
  - not torch.equal(out, first)
