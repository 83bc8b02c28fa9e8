"""What happens around a body: aliases, hooks, attributes, subclasses, ranks and later calls."""

from __future__ import annotations

import importlib

import torch

from .data import UnfitError
from .draft import Draft
from .graphs import first_tensor
from .variations import SIZES, laid_out
from .workshop import Piece, Workshop

_RANKS = 2
_OPTIMIZERS = (
    "SGD({}, lr=0.1, momentum=0.9)",
    "SGD({}, lr=0.1, weight_decay=0.1, foreach=True)",
    "Adam({}, lr=0.1, eps=0.01)",
    "AdamW({}, lr=0.1, eps=0.01, amsgrad=True)",
    "RMSprop({}, eps=0.01, centered=True)",
    "Adagrad({}, eps=0.01)",
)
_WRAPPER = """\
class Wrapper(torch.Tensor):
    def __new__(cls, payload):
        layout = payload.shape, payload.stride(), payload.storage_offset()
        return cls._make_wrapper_subclass(cls, *layout, dtype=payload.dtype, device=payload.device)

    def __init__(self, payload):
        self.payload = payload

    def __repr__(self):
        return "Wrapper"

    def __tensor_flatten__(self):
        return ["payload"], None

    @staticmethod
    def __tensor_unflatten__(parts, meta, size, stride):
        return Wrapper(parts["payload"])

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        plain_args, plain_kwargs = tree_map_only(cls, lambda t: t.payload, (args, kwargs or {}))
        out = tree_map_only(torch.Tensor, cls, func(*plain_args, **plain_kwargs))
        return return_and_correct_aliasing(func, args, kwargs or {}, out)"""


def _second_call(draft: Draft, shop: Workshop) -> None:
    """At other sizes, which makes them dynamic, or else in other layouts."""
    old = shop.pick(shop.pick(draft.inputs.values()).shape)
    new = shop.pick(size for size in SIZES if size != old)
    is_resized = shop.chance(0.75)
    if is_resized and any(call.is_unchecked for call in draft.calls.values()):
        raise UnfitError
    names = []
    for data in draft.inputs.values():
        if is_resized:
            data = shop.resized(data, [new if size == old else size for size in data.shape])
        elif not data.layout:
            data = laid_out(data, shop)
        names.append(shop.name("x"))
        draft.ending.append(f"{names[-1]} = {data.text()}")
    draft.ending += draft.call_lines("second", ", ".join(names))


def _alias(draft: Draft, shop: Workshop) -> None:
    first, second = shop.pick(
        (a, b)
        for a, one in draft.inputs.items()
        for b, other in draft.inputs.items()
        if a != b and (one.shape, one.dtype, one.is_index) == (other.shape, other.dtype, False)
        if not other.is_index and not other.layout
    )
    view = shop.pick(["", "", "[...]", ".detach()", ".mT"])
    draft.before_call.append(f"{second} = {first}{view}")
    if not draft.has_backward and shop.chance(0.6):
        draft.opening.insert(0, f"{shop.pick([first, second])}.mul_(2)")


def _hook(draft: Draft, shop: Workshop) -> None:
    draft.definitions.append("seen = []")
    if draft.layers:
        layer = shop.pick(draft.layers)
        hook = shop.pick(
            [
                "forward_hook(lambda layer, args, output: seen.append(output))",
                "forward_hook(lambda layer, args, output: output * 2)",
                "forward_pre_hook(lambda layer, args: (args[0] / 2, *args[1:]))",
            ]
        )
        draft.before_call.append(f"{layer}.register_{hook}")
    elif draft.has_backward:
        draft.closing.append(f"{first_tensor(draft)[0]}.register_hook(lambda grad: grad * 2)")
    else:
        raise UnfitError


def _setattr(draft: Draft, shop: Workshop) -> None:
    text, _ = first_tensor(draft)
    draft.definitions += ["keeper = torch.nn.Module()", "keeper.register_buffer('kept', None)"]
    owner = shop.pick(["keeper", *draft.layers, *list(draft.inputs)[:1]])
    draft.closing.append(f"{owner}.kept = {text}")
    draft.ending += draft.call_lines("again", draft.parameters)


def _differentiate_through_sum(draft: Draft) -> None:
    """`differentiate` passes plain gradients, which a compiler may refuse for a subclass."""
    if draft.has_backward:
        draft.has_backward = False
        draft.results = [first_tensor(draft)[0]]
        draft.ending.append("results.sum().backward()")


def _subclass(draft: Draft, shop: Workshop) -> None:
    _differentiate_through_sum(draft)
    chosen = shop.pick(draft.inputs)
    for name, data in draft.inputs.items():
        if "conj" in data.layout:  # this wrapper does not carry the lazy bits
            raise UnfitError
        if name == chosen or shop.chance(0.5):
            draft.inputs[name] = data._replace(wrapper="Wrapper({})")
    draft.imports += [
        "from torch.utils._python_dispatch import return_and_correct_aliasing",
        "from torch.utils._pytree import tree_map_only",
    ]
    draft.definitions.append(_WRAPPER)


def _dtensor(draft: Draft, shop: Workshop) -> None:
    if draft.layers or not draft.inputs:
        raise UnfitError
    if not torch.distributed.is_initialized():  # ranks that only pretend to talk show what runs
        store = importlib.import_module("torch.testing._internal.distributed.fake_pg").FakeStore()
        torch.distributed.init_process_group("fake", rank=0, world_size=_RANKS, store=store)
    _differentiate_through_sum(draft)
    for name, data in draft.inputs.items():
        shards = [f"Shard({axis})" for axis, size in enumerate(data.shape) if size >= _RANKS]
        placement = shop.pick(["Replicate()", *shards])
        draft.inputs[name] = data._replace(wrapper=f"distribute_tensor({{}}, mesh, [{placement}])")
    draft.imports += [
        "from torch.distributed.device_mesh import init_device_mesh",
        "from torch.distributed.tensor import Replicate, Shard, distribute_tensor",
    ]
    draft.definitions.append(f"mesh = init_device_mesh(DEVICE, ({_RANKS},))")
    draft.ranks = _RANKS


def _training(draft: Draft, shop: Workshop) -> None:
    if not (draft.layers and draft.has_backward):
        raise UnfitError
    parameters = "[" + ", ".join(f"*{name}.parameters()" for name in draft.layers) + "]"
    draft.definitions.append(f"optimizer = torch.optim.{shop.pick(_OPTIMIZERS).format(parameters)}")
    step = "optimizer.step()"
    if shop.chance(0.5):
        draft.definitions += ["", "@torch.compile", "def update():", f"    {step}"]
        step = "update()"
    draft.ending += [step, "optimizer.zero_grad()", *draft.call_lines("trained", draft.parameters)]


TRAINING = Piece("around.training", "an optimizer's step between two passes", 0.015, _training)

PIECES = (
    Piece("around.second_call", "a second call at other sizes or layouts", 0.06, _second_call),
    Piece("around.alias", "arguments that share memory", 0.02, _alias),
    Piece("around.hook", "a hook on the layer or on the result", 0.015, _hook),
    Piece("around.setattr", "the result kept as an attribute", 0.01, _setattr),
    Piece("around.subclass", "arguments in a wrapper subclass", 0.025, _subclass),
    Piece("around.dtensor", "arguments as DTensors on two ranks", 0.01, _dtensor),
    TRAINING,
)
