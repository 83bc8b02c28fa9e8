import hashlib
import io

import torch

net = torch.nn.Sequential(torch.nn.Linear(6, 6), torch.nn.GELU())
model = torch.compile(net)
optimizer = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9)
model(torch.randn(4, 6)).square().mean().backward()
optimizer.step()

buffer = io.BytesIO()
torch.save({"model": model.state_dict(), "optimizer": optimizer.state_dict()}, buffer)
blob = buffer.getvalue()
print(len(blob), "bytes, sha256", hashlib.sha256(blob).hexdigest())
checkpoint = torch.load(io.BytesIO(blob))
net.load_state_dict({k.removeprefix("_orig_mod."): v for k, v in checkpoint["model"].items()})
