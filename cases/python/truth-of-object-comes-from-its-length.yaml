name: truth-of-object-comes-from-its-length
about: >-
  An object with __len__ and no __bool__ is false while it is empty.
tags: [object, dunder]
program: |
  import torch

  class Queue:
      def __init__(self):
          self.items = []

      def __len__(self):
          return len(self.items)

  @torch.compile
  def poll(queue, t):
      return t + 1 if queue else t - 1

  queue = Queue()
  idle = poll(queue, torch.zeros(1, device=DEVICE))
  queue.items.append("job")
  busy = poll(queue, torch.zeros(1, device=DEVICE))
expect:
  - idle.tolist() == [-1] and busy.tolist() == [1]
