name: dtensor-gather-gives-each-shard-its-gradient
about: >-
  Backward through from_local and a gather gives each rank's local tensor its own slice of the
  gradient.
tags: [dtensor, collective, autograd]
ranks: 2
include: [../prelude/mesh.py]
program: |
  import torch

  @torch.compile
  def loss_of(part, weights):
      return (DTensor.from_local(part, mesh, [Shard(0)]).full_tensor() * weights).sum()

  part = torch.ones(1, device=DEVICE, requires_grad=True)
  loss_of(part, torch.tensor([3.0, 7.0], device=DEVICE)).backward()
expect:
  - part.grad.tolist() == [[3], [7]][rank]
