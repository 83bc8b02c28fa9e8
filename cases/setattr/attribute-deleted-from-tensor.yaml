name: attribute-deleted-from-tensor
about: >-
  An attribute that compiled code deletes from a tensor is gone afterwards.
tags: [tensor, delattr]
program: |
  import torch

  @torch.compile
  def consume(t):
      result = t * t.pending_scale
      del t.pending_scale
      return result

  item = torch.ones(2, device=DEVICE)
  item.pending_scale = 4
  out = consume(item)
expect:
  - out.tolist() == [4, 4] and not hasattr(item, "pending_scale")
