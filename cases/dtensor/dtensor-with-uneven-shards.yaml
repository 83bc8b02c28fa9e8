name: dtensor-with-uneven-shards
about: >-
  Three elements on two ranks give shards of different lengths, and gathering them adds no padding.
tags: [dtensor, shape]
ranks: 2
include: [../prelude/mesh.py]
program: |
  import torch

  @torch.compile
  def double(t):
      doubled = t * 2
      return doubled, doubled.full_tensor() + 1

  sharded, whole = double(distribute_tensor(torch.arange(3.0, device=DEVICE), mesh, [Shard(0)]))
expect:
  - sharded.to_local().tolist() == [[0, 2], [4]][rank] and whole.tolist() == [1, 3, 5]
