name: custom-backward-writes-to-a-statistic
about: >-
  A write that a custom backward makes to a tensor happens during backward, not during the call.
tags: [autograd, custom-function, mutation]
program: |
  import torch

  class Watch(torch.autograd.Function):
      @staticmethod
      def forward(ctx, t, peak):
          ctx.peak = peak
          return t.clone()

      @staticmethod
      def backward(ctx, grad):
          ctx.peak.copy_(grad.max())
          return grad, None

  @torch.compile
  def loss_of(w, peak):
      return (Watch.apply(w, peak) * 6).sum()

  peak = torch.zeros((), device=DEVICE)
  loss = loss_of(torch.ones(2, device=DEVICE, requires_grad=True), peak)
  before = peak.item()
  loss.backward()
expect:
  - before == 0 and peak.item() == 6
