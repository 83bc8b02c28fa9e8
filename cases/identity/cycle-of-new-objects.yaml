name: cycle-of-new-objects
about: >-
  Two objects made in the call that refer to each other still do when they are returned.
tags: [identity, object]
program: |
  import torch

  class Node:
      def __init__(self, value):
          self.value = value
          self.peer = None

  @torch.compile
  def link(t):
      a, b = Node(t + 1), Node(t + 2)
      a.peer, b.peer = b, a
      return a

  node = link(torch.zeros(2, device=DEVICE))
expect:
  - node.peer.peer is node and node.peer.value.tolist() == [2, 2]
