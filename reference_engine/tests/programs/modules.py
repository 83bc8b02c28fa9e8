import collections
import copy
import torch
from torch import nn


def outcome(action):
    try:
        return action()
    except Exception as error:
        return type(error).__name__


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.first = nn.Linear(3, 3)
        self.second = nn.Linear(3, 3, bias=False)
        self.second.weight = self.first.weight
        self.again = self.first
        self.norm = nn.BatchNorm1d(3, momentum=None)
        self.register_buffer("scratch", torch.zeros(3), persistent=False)
        self.register_parameter("unused", None)
        self.type = "shadows a method"

    def forward(self, x):
        return self.norm(self.second(self.first(x)))


net = Net()
x = torch.arange(12.0).reshape(4, 3) / 8
out = net(x)
names = [[name for name, _ in listing] for listing in (
    net.named_parameters(), net.named_parameters("p", remove_duplicate=False), net.named_buffers(),
    net.named_modules(), net.named_children(), net.named_parameters(recurse=False))]
rules = [outcome(action) for action in (
    lambda: setattr(net.first, "weight", torch.ones(1)), lambda: setattr(net, "first", 3),
    lambda: setattr(net, "scratch", 3), lambda: net.register_buffer("a.b", None),
    lambda: net.register_buffer("first", None), lambda: net.add_module("other", 1),
    lambda: net.register_parameter("p", torch.ones(1)), lambda: net.missing, lambda: delattr(net, "missing"),
    lambda: nn.Module()(x), lambda: net.train(1), lambda: setattr(nn.Module.__new__(nn.Module), "m", net))]
net.scratch = torch.ones(3)
net.extra = nn.Buffer(torch.ones(1))
net.extra = nn.Parameter(torch.ones(2))
net.again = None
del net.unused
state = net.eval().state_dict()
frozen = net(x)
frozen.sum().backward()
loaded = Net().load_state_dict({"first.bias": torch.ones(3), "norm.num_batches_tracked": torch.tensor(1)}, strict=False)
mismatch = outcome(lambda: net.load_state_dict({**state, "extra": torch.ones(5)}))
weight = net.get_parameter("first.weight")
net.double().to("cpu").to(torch.float16).to(DEVICE, torch.float32)
net.zero_grad(set_to_none=False)
net.requires_grad_(False).apply(lambda module: setattr(module, "visited", True))
twin = copy.deepcopy(net)
copied = copy.deepcopy([x, x[1], x.t(), x]), outcome(lambda: copy.deepcopy(out))

stack = nn.Sequential(collections.OrderedDict(a=nn.LayerNorm(3), b=nn.GELU(), c=nn.LeakyReLU(0.5)))
stack.append(nn.Softmax(1)).append(nn.Flatten(0))
stack[1] = nn.SiLU()
tail = stack[1:]
stacked = stack(x)
layers = nn.ModuleList([nn.ReLU(), nn.Tanh(), nn.Sigmoid(), nn.Softplus(2), nn.Hardtanh(), nn.LogSoftmax(0)])
layers.extend([nn.Identity(5), nn.Dropout(0.5).eval()])
applied = [layer(x - 1) for layer in layers[:-1]] + [layers[-1](x), nn.MSELoss()(x, x * 2)]
table = nn.ModuleDict({"a": nn.ReLU()})
table["b"] = nn.Embedding(4, 2)
nn.init.constant_(table["b"].weight, 2.0)
looked_up = table.b(torch.tensor([1, 3])), list(table), "a" in table, len(table)
weights = nn.ParameterList([torch.ones(1), nn.Parameter(torch.zeros(2))])
sizes = [len(each) for each in weights], weights[-1] is weights[1]
drawn = nn.init.xavier_uniform_(torch.empty(2, 3)), nn.init.kaiming_uniform_(torch.empty(2, 3))
popped = outcome(lambda: table.pop("c")), table.pop(key="a"), list(table)
watched = nn.ReLU()
watched.register_full_backward_pre_hook(print).remove()
has_full_hook = [watched._is_full_backward_hook]
watched.register_full_backward_hook(print).remove()
has_full_hook.append(watched._is_full_backward_hook)


class Crowded(nn.Module):
    limit = 3

    @property
    def missing(self):
        raise AttributeError("missing")


class Answering(nn.Module):
    def __getattr__(self, name):
        return 1 if name == "answered" else super().__getattr__(name)


def accepts(module, name):
    try:
        module.register_buffer(name, torch.ones(1))
    except KeyError:
        return False
    return True


crowded = Crowded()
crowded.plain, crowded.layer = 1, nn.ReLU()
assert [accepts(crowded, name) for name in ("limit", "plain", "layer")] == [False] * 3
assert [accepts(crowded, name) for name in ("missing", "new", "new")] == [True] * 3
assert [accepts(Answering(), name) for name in ("answered", "new")] == [False, True]
