name: slots-are-filled-and-emptied
about: >-
  An object with __slots__ keeps what is assigned to one slot and loses what is deleted from
  another.
tags: [object, setattr, delattr, slots]
program: |
  import torch

  class Stage:
      __slots__ = ("pending", "done")

  @torch.compile
  def finish(stage):
      stage.done = stage.pending * 2
      del stage.pending

  stage = Stage()
  stage.pending = torch.ones(2, device=DEVICE)
  finish(stage)
expect:
  - stage.done.tolist() == [2, 2] and not hasattr(stage, "pending")
