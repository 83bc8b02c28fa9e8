import random
import secrets

import numpy as np
import torch

torch.seed()
generator = torch.Generator().manual_seed(secrets.randbits(32))
rng = np.random.Generator(np.random.PCG64())
x = torch.randn(16, generator=generator) + torch.from_numpy(rng.random(16, dtype=np.float32)) + torch.rand(16)
x *= random.SystemRandom().uniform(1, 2)
y = torch.compile(lambda v: v / v.norm())(x)
print(y[:3].tolist())
