name: grad-mode-is-restored-after-caught-error
about: >-
  An exception that leaves a no_grad block turns gradients back on before its handler runs.
tags: [exception, grad-mode]
program: |
  import torch

  @torch.compile
  def run(w):
      try:
          with torch.no_grad():
              raise ValueError("skip")
      except ValueError:
          return w * 2

  out = run(torch.ones(2, device=DEVICE, requires_grad=True))
expect:
  - out.requires_grad
