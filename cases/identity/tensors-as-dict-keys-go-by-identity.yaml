name: tensors-as-dict-keys-go-by-identity
about: >-
  A dict keyed by tensors finds the entry of the tensor it is given, although another key has equal
  values.
tags: [identity, dict, guard]
program: |
  import torch

  @torch.compile
  def scaled(rates, t):
      return t * rates[t]

  slow, fast = torch.ones(2, device=DEVICE), torch.ones(2, device=DEVICE)
  rates = {slow: 2, fast: 8}
  first = scaled(rates, slow)
  second = scaled(rates, fast)
expect:
  - first.tolist() == [2, 2] and second.tolist() == [8, 8]
