"""Optional arguments, as schemas, signatures and docstrings name them."""

from __future__ import annotations

import inspect
import re
from typing import Any, NamedTuple

import torch

from .data import Code, UnfitError
from .databases import resolve
from .draft import Call, Draft
from .workshop import Workshop

# These say where a result goes, or switch checks off.
_LEFT_ALONE = re.compile(
    r"^(_.*|out|device|layout|pin_memory|generator|requires_grad|names|sparse.*|.*cudnn.*"
    r"|size_average|reduce|implicit|check_.*|non_blocking)$"
)
_SIGNED = re.compile("dim|axis|offset|diagonal|index|shift|decimals")
_POSITIVE = re.compile("eps|tol|momentum|rcond")
DTYPES = (
    *(torch.float32, torch.float64, torch.float16, torch.bfloat16, torch.complex64),
    *(torch.int64, torch.int32, torch.int16, torch.int8, torch.uint8, torch.bool),
)


class _Parameter(NamedTuple):
    name: str
    kind: str  # its type, as written
    default: Any
    is_optional: bool


def _function_of(call: Call) -> Any:
    is_method = call.callee.startswith(".")
    return resolve(f"torch.Tensor{call.callee}" if is_method else call.callee)


def _parameters_of(call: Call, shop: Workshop) -> list[_Parameter]:
    function = _function_of(call)
    if inspect.isfunction(function) or inspect.isclass(function):
        found = [
            _Parameter(
                x.name, f"{x.annotation} {type(x.default)}", x.default, x.default is not x.empty
            )
            for x in inspect.signature(function).parameters.values()
            if x.kind in (x.POSITIONAL_OR_KEYWORD, x.KEYWORD_ONLY)
        ]
        if found:
            return found
    namespace = call.callee.split(".")[-2:][0]
    names = (f"{namespace}_{call.name}", call.name)
    packet = shop.pick(
        [getattr(torch.ops.aten, x) for x in names if hasattr(torch.ops.aten, x)][:1]
    )
    schema = getattr(packet, shop.pick(packet.overloads()))._schema
    return [
        _Parameter(x.name, str(x.type), x.default_value, x.has_default_value() or x.kwarg_only)
        for x in schema.arguments
    ]


def _value_for(parameter: _Parameter, call: Call, draft: Draft, shop: Workshop) -> Any:
    name, kind = parameter.name, parameter.kind.lower()
    if name.endswith("dtype"):
        return shop.pick(DTYPES)
    if name == "memory_format":
        return shop.pick([torch.contiguous_format, torch.channels_last, torch.channels_last_3d])
    if "bool" in kind:
        return not parameter.default
    if "str" in kind and not isinstance(parameter.default, (int, tuple)):
        quoted = re.findall(r"""['"]([a-z][a-z_-]*)['"]""", _function_of(call).__doc__ or "")
        return shop.pick(sorted(set(quoted)))
    if _POSITIVE.search(name):
        return shop.pick([0.01, 0.1, 0.3])
    if "float" in kind or "number" in kind:
        return shop.pick([0.5, 0.25, 2, 3.0, 0.7, -1.5, 0, 1])
    if "int" in kind or "tuple" in kind:
        numbers = range(-2, 4) if _SIGNED.search(name) else range(0 if "pad" in name else 1, 4)
        count = shop.pick([0, 0, 1, 2, 3]) if "list" in kind or "tuple" in kind else 0
        return tuple(shop.pick(numbers) for _ in range(count)) or shop.pick(numbers)
    if "tensor" in kind and not draft.layers:
        first = shop.pick(draft.inputs.values())
        shape = shop.pick([first.shape, *((size,) for size in first.shape)])
        return shop.add_input(draft, shop.data(shape, first.dtype))
    raise UnfitError


def _with_another_argument(call: Call, draft: Draft, shop: Workshop) -> Call:
    parameters = _parameters_of(call, shop)
    position, parameter = shop.pick(
        (position, x)
        for position, x in enumerate(parameters)
        if x.is_optional and not _LEFT_ALONE.match(x.name)
    )
    is_positional = position < len(call.args)
    given = call.args[position] if is_positional else call.kwargs.get(parameter.name)
    if isinstance(given, Code):
        raise UnfitError
    if isinstance(given, bool):
        parameter = parameter._replace(default=given)
    value = _value_for(parameter, call, draft, shop)
    if is_positional:
        return call._replace(args=(*call.args[:position], value, *call.args[position + 1 :]))
    return call._replace(kwargs={**call.kwargs, parameter.name: value})


def vary_argument(draft: Draft, shop: Workshop) -> None:
    if draft.head.is_unchecked:
        raise UnfitError
    if not draft.layers:
        draft.head = _with_another_argument(draft.head, draft, shop)
    for name, layer in draft.layers.items():
        constructor = _with_another_argument(layer.constructor, draft, shop)
        draft.layers[name] = layer._replace(constructor=constructor)
