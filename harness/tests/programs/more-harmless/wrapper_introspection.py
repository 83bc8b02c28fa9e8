import copy

import torch
from torch._dynamo.utils import counters

base = torch.nn.Sequential(torch.nn.Linear(3, 3), torch.nn.Tanh())
model = torch.compile(base).eval()
with torch.no_grad():
    y = model(torch.ones(2, 3))
kind = type(model).__name__
names = [name for name, _ in model.named_parameters()]
assert model._orig_mod is base
average = copy.deepcopy(model._orig_mod)
graphs = counters["stats"]["unique_graphs"]
print(model, kind, names, graphs, y.data_ptr(), sep="\n")
z = torch.compile(lambda v: v.exp() + 1)(torch.ones(2, requires_grad=True))
print(z)  # shows the name of its grad_fn
