name: new-object-stored-and-returned
about: >-
  An object that a call both appends to the caller's list and returns is one object.
tags: [identity, object, side-effect]
program: |
  import torch

  class Entry:
      def __init__(self, value):
          self.value = value

  @torch.compile
  def record(log, t):
      entry = Entry(t * 2)
      log.append(entry)
      return entry

  log = []
  entry = record(log, torch.ones(2, device=DEVICE))
expect:
  - log[0] is entry
