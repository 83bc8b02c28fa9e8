name: custom-backward-returns-none-for-a-tensor
about: >-
  An input for which a custom backward returns None is left without a gradient.
tags: [autograd, custom-function, grad]
program: |
  import torch

  class Gate(torch.autograd.Function):
      @staticmethod
      def forward(ctx, t, gate):
          ctx.save_for_backward(gate)
          return t * gate

      @staticmethod
      def backward(ctx, grad):
          gate, = ctx.saved_tensors
          return grad * gate, None

  @torch.compile
  def loss_of(w, gate):
      return Gate.apply(w, gate).sum()

  w = torch.ones(2, device=DEVICE, requires_grad=True)
  gate = torch.full((2,), 3.0, device=DEVICE, requires_grad=True)
  loss_of(w, gate).backward()
expect:
  - w.grad.tolist() == [3, 3] and gate.grad is None
