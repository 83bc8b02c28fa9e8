name: host-scalar-is-read-on-each-call
about: >-
  A host tensor without dimensions may scale a device tensor, and its present value is used on each
  call.
tags: [device, guard]
program: |
  import torch

  @torch.compile
  def scale(t, rate):
      return t * rate

  rate = torch.tensor(2.0)
  first = scale(torch.ones(2, device=DEVICE), rate)
  rate.fill_(7)
  second = scale(torch.ones(2, device=DEVICE), rate)
expect:
  - first.tolist() == [2, 2] and second.tolist() == [7, 7]
