# A stand-alone check, written by Lockstep.
#
# state-list-f1f3ef
# On compiled 0.1.0, history has 1 item in eager but 0 items when compiled.
# With TORCHDYNAMO_DISABLE=1 this runs eagerly, and passes.
import functools
import torch

torch.compile = functools.partial(torch.compile, backend="aot_eager")
DEVICE = "cpu"
torch.manual_seed(0)

@torch.compile
def update(x):
    history.extend([x])

batch = torch.ones(2, device=DEVICE)
history = []
update(batch)
assert len(history) == 1
