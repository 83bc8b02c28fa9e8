"""Runs a body under one of PyTorch's transforms, or under other settings."""

from __future__ import annotations

import importlib
from typing import Any

import numpy
import torch

from .data import Code, UnfitError
from .draft import Draft, indented
from .graphs import first_tensor
from .workshop import Piece, Workshop

# Each promises the same results.
_SETTINGS: dict[str, dict[str, list[Any]]] = {
    "torch._dynamo.config": {
        "capture_scalar_outputs": [True],
        "capture_dynamic_output_shape_ops": [True],
        "specialize_float": [True, False],
    },
    "torch._functorch.config": {
        "activation_memory_budget": [0.0, 0.5],
        "aggressive_recomputation": [True],
        "view_replay_for_aliased_outputs": [True, False],
        "cse": [False],
    },
    "torch._inductor.config": {
        "cpp.simdlen": [1],
        "cpp.enable_tiling_heuristics": [False],
        "pattern_matcher": [False],
        "max_fusion_size": [1, 2],
        "inplace_buffers": [False],
        "memory_planning": [True],
        "force_layout_optimization": [True],
        "unroll_reductions_threshold": [1, 32],
        "realize_reads_threshold": [1],
        "realize_opcount_threshold": [1],
    },
}


def _extract(draft: Draft, only_tensor: bool = False) -> Any:
    """Makes the body a function of its own. With `only_tensor` it returns a fresh first tensor."""
    tensor = None
    if only_tensor:
        text, tensor = first_tensor(draft)
        draft.results = [f"{text}.clone(memory_format=torch.contiguous_format)"]
    if not draft.inputs:
        raise UnfitError
    draft.definitions += [f"def body({draft.parameters}):", *indented(draft.body())]
    return tensor


def _finish(draft: Draft, shop: Workshop, value: str, *lines: str) -> None:
    result = shop.name("y")
    draft.replace_body([*lines, f"{result} = {value}"], result)


def _float_input(draft: Draft, shop: Workshop) -> str:
    return str(shop.pick(x for x, data in draft.inputs.items() if data.dtype.is_floating_point))


def _batch(draft: Draft, shop: Workshop) -> str:
    name = str(shop.pick(x for x, data in draft.inputs.items() if not data.is_index))
    data = draft.inputs[name]
    if data.layout:
        raise UnfitError
    draft.inputs[name] = shop.resized(data, (shop.pick([2, 3]), *data.shape))
    return name


def _autocast(draft: Draft, shop: Workshop) -> None:
    if all(data.dtype != torch.float32 for data in draft.inputs.values()):
        raise UnfitError
    context = f"torch.autocast(DEVICE, dtype={shop.pick([torch.bfloat16, torch.float16])})"
    if shop.chance(0.6):
        draft.context = context
        if shop.chance(0.6):
            return
        context = "torch.autocast(DEVICE, enabled=False)"
    draft.closing = [f"with {context}:", *indented(draft.statements())]
    draft.opening, draft.calls = [], {}


def _checkpoint(draft: Draft, shop: Workshop) -> None:
    if not draft.has_backward:
        raise UnfitError
    _extract(draft)
    draft.imports.append("from torch.utils.checkpoint import checkpoint")
    _finish(draft, shop, f"checkpoint(body, {draft.parameters}, use_reentrant=False)")


def _vmap(draft: Draft, shop: Workshop) -> None:
    _extract(draft)
    batched = _batch(draft, shop)
    axes = tuple(0 if name == batched else None for name in draft.inputs)
    _finish(draft, shop, f"torch.vmap(body, {axes})({draft.parameters})")


def _grad(draft: Draft, shop: Workshop) -> None:
    name = _float_input(draft, shop)
    _extract(draft, only_tensor=True)
    loss = f"lambda {name}: body({draft.parameters}).square().sum()"
    _finish(draft, shop, f"torch.func.grad({loss})({name})")


def _forward_mode(draft: Draft, shop: Workshop) -> None:
    name = _float_input(draft, shop)
    tangent = f"torch.ones_like({name}) / 2"
    if draft.has_backward:
        raise UnfitError
    if shop.chance(0.8):
        _extract(draft, only_tensor=True)
        function = f"lambda {name}: body({draft.parameters})"
        _finish(draft, shop, f"torch.func.jvp({function}, ({name},), ({tangent},))")
        return
    draft.results = [first_tensor(draft)[0]]
    draft.imports.append("from torch.autograd import forward_ad")
    arguments = [f"forward_ad.make_dual({x}, {tangent})" if x == name else x for x in draft.inputs]
    unpacked = f"tangent = forward_ad.unpack_dual(operation({', '.join(arguments)})).tangent"
    draft.ending += ["with forward_ad.dual_level():", *indented([unpacked])]


def _cond(draft: Draft, shop: Workshop) -> None:
    _extract(draft, only_tensor=True)
    operands = draft.parameters
    draft.definitions += ["", f"def other({operands}):", f"    return body({operands}) * 2"]
    branches = shop.pick(["body, other", "other, body"])
    flag = shop.add_input(draft, shop.data((), torch.bool))
    _finish(draft, shop, f"torch.cond({flag}, {branches}, ({operands},))")


def _while_loop(draft: Draft, shop: Workshop) -> None:
    tensor = _extract(draft, only_tensor=True)
    step = f"lambda turn, total: (turn + 1, total + body({draft.parameters}))"
    turns = shop.add_input(
        draft, shop.data((), torch.int64)._replace(values=(shop.pick([0, 1, 3]),))
    )
    total = shop.add_input(draft, shop.data(tensor.shape, tensor.dtype))
    start = f"(torch.zeros_like({turns}), {total})"
    _finish(draft, shop, f"torch.while_loop(lambda turn, total: turn < {turns}, {step}, {start})")


def _scan(draft: Draft, shop: Workshop) -> None:
    tensor = _extract(draft, only_tensor=True)
    series = _batch(draft, shop)
    step = [f"total = total + body({draft.parameters})", "return total, total.clone()"]
    total = shop.add_input(draft, shop.data(tensor.shape, tensor.dtype))
    draft.imports.append("from torch._higher_order_ops.scan import scan")
    header = f"def step(total, {series}):"
    _finish(draft, shop, f"scan(step, {total}, {series})", header, *indented(step))


def _custom_operator(draft: Draft, shop: Workshop) -> None:
    if draft.has_backward or draft.layers:
        raise UnfitError
    tensor = _extract(draft, only_tensor=True)
    operands = draft.parameters
    tensors = ", ".join(f"Tensor {name}" for name in draft.inputs)
    if shop.chance(0.5):
        schema, written, function = f"({tensors}) -> Tensor", "()", "body"
        fake = f"lambda *_: torch.empty({tuple(tensor.shape)}, dtype={tensor.dtype}, device=DEVICE)"
        _finish(draft, shop, f"custom({operands})")
    else:
        schema, written, function = f"(Tensor(a!) out, {tensors}) -> ()", "['out']", "write"
        fake = "lambda *_: None"
        draft.definitions += [
            "",
            f"def write(out, {operands}):",
            f"    out.copy_(body({operands}))",
        ]
        out = shop.add_input(draft, shop.data(tensor.shape, tensor.dtype))
        _finish(draft, shop, f"{out}.clone()", f"custom({out}, {operands})")
    options = f"mutates_args={written}, schema={schema!r}"
    made = f"torch.library.custom_op('case::custom', {function}, {options})"
    draft.definitions += ["", f"custom = {made}", f"custom.register_fake({fake})"]


def _numpy(draft: Draft, shop: Workshop) -> None:
    """The operator's namesake, which the compiler traces through its own NumPy."""
    call = draft.head
    traced = importlib.import_module("torch._numpy")
    is_plain = len(draft.statements()) == 1 and not draft.has_backward and draft.inputs
    if not (is_plain and hasattr(traced, call.name) and hasattr(numpy, call.name)):
        raise UnfitError
    renamed = {"dim": "axis", "keepdim": "keepdims"}
    kwargs = {renamed.get(key, key): value for key, value in call.kwargs.items()}
    draft.head = call._replace(callee=f"numpy.{call.name}", kwargs=kwargs)
    draft.inputs = {
        x: data._replace(wrapper="{}.cpu().numpy()") for x, data in draft.inputs.items()
    }
    draft.imports.append("import numpy")
    draft.results = [Code(f"numpy.asarray({draft.results[0]})")]


def _python_random(draft: Draft, shop: Workshop) -> None:
    text, _ = first_tensor(draft)
    drawn = shop.pick(["uniform(1, 2)", "random()", "randint(1, 5)", "choice([2, 3, 5])"])
    draft.imports.append("import random")
    draft.before_call.append("random.seed(1)")
    draft.results = [f"{text} * random.{drawn}"]
    if shop.chance(0.3):
        draft.closing += ["order = [1, 2, 3, 4]", "random.shuffle(order)"]
        draft.results.append("order")
    draft.ending += draft.call_lines("again", draft.parameters)


def _dynamic(draft: Draft, shop: Workshop) -> None:
    draft.options = "dynamic=True"


def _config(draft: Draft, shop: Workshop) -> None:
    module = shop.pick(_SETTINGS)
    name, values = shop.pick(_SETTINGS[module].items())
    holder = importlib.import_module(module)
    for part in name.split("."):
        holder = getattr(holder, part)  # this release may lack it
    draft.config[f"{module}.{name}"] = repr(shop.pick(values))


def _warm_cache(draft: Draft, shop: Workshop) -> None:
    """Dynamo forgets the graph, so the back end finds it in its cache."""
    draft.ending += ["torch.compiler.reset()", *draft.call_lines("cached", draft.parameters)]


PIECES = (
    Piece("transform.autocast", "autocast around the call or inside it", 0.025, _autocast),
    Piece("transform.checkpoint", "activation checkpointing", 0.015, _checkpoint),
    Piece("transform.vmap", "torch.vmap over one operand", 0.02, _vmap),
    Piece("transform.grad", "torch.func.grad", 0.015, _grad),
    Piece("transform.forward_mode", "jvp, and dual tensors as arguments", 0.015, _forward_mode),
    Piece("transform.cond", "torch.cond", 0.008, _cond),
    Piece("transform.while_loop", "torch.while_loop", 0.006, _while_loop),
    Piece("transform.scan", "scan over one operand", 0.006, _scan),
    Piece("transform.custom", "a custom operator, pure or writing", 0.008, _custom_operator),
    Piece("transform.numpy", "NumPy's function of the same name", 0.012, _numpy),
    Piece("transform.random", "numbers from Python's random module", 0.004, _python_random),
)

SETTINGS = (
    Piece("setting.dynamic", "dynamic=True", 0.1, _dynamic),
    Piece("setting.config", "a compiler setting that promises the same result", 0.08, _config),
    Piece(
        "setting.warm_cache", "a second compile that finds the first in a cache", 0.02, _warm_cache
    ),
)
