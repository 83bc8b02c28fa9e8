"""A program while it is being written."""

from __future__ import annotations

import copy
import dataclasses
import textwrap
from typing import Any, NamedTuple

from .data import Code, Data, spell

# The reducer and the reader of features know these names (fuzz/operator_programs.h).
HELPERS = {
    "filled": """\
def filled(shape, values, dtype):
    count = torch.Size(shape).numel()
    cycle = torch.tensor(values, dtype=dtype, device=DEVICE)
    return cycle.repeat(count // len(values) + 1)[:count].view(shape).clone()
""",
    "differentiate": """\
def differentiate(results):
    leaves = torch.utils._pytree.tree_leaves(results)
    tracked = [y for y in leaves if getattr(y, "requires_grad", False)]
    weights = [1.0, -0.5, 2.0, 0.25, -1.5, 0.75, 3.0]
    torch.autograd.backward(tracked, [filled(y.shape, weights, y.dtype) for y in tracked])
""",
    "scramble": """\
def scramble(layer):
    for tensor in layer.state_dict().values():
        if tensor.is_floating_point():
            tensor.add_(torch.rand_like(tensor) / 2)
""",
}


class Call(NamedTuple):
    callee: str  # a dotted name, `.method`, `@property`, or `[]`
    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    @property
    def name(self) -> str:
        return self.callee.lstrip("@").rpartition(".")[2]

    @property
    def is_unchecked(self) -> bool:
        """PyTorch's inner operators trust their callers, and read out of bounds otherwise."""
        is_private = self.name.startswith("_") and not self.name.endswith("__")
        return is_private or self.name.startswith("native_") or self.callee.startswith("torch.ops")

    def text(self) -> str:
        args = [spell(value) for value in self.args]
        if self.callee == "[]":
            return f"{args[0]}[{args[1]}]"
        if self.callee.startswith("@"):
            return f"{args[0]}.{self.name}"
        receiver = args.pop(0) if self.callee.startswith(".") else ""
        args += [f"{key}={spell(value)}" for key, value in self.kwargs.items()]
        return f"{receiver}{self.callee}({', '.join(args)})"


class Layer(NamedTuple):
    constructor: Call
    dtype: Any
    is_training: bool
    is_scrambled: bool = False  # a norm starts as the identity, which hides much
    is_tracked: bool = False

    def lines(self, name: str) -> list[str]:
        made = f"{name} = {self.constructor.text()}.to(DEVICE, {self.dtype})"
        is_lazy = self.constructor.name.startswith("Lazy")  # it has no weights to freeze yet
        made += ".eval()" * (not self.is_training)
        made += ".requires_grad_(False)" * (not self.is_tracked and not is_lazy)
        return [made, f"scramble({name})"] if self.is_scrambled else [made]


def _field(kind: Any) -> Any:
    return dataclasses.field(default_factory=kind)


def indented(lines: list[str]) -> list[str]:
    return [textwrap.indent(line, "    ") for line in lines]


@dataclasses.dataclass
class Draft:
    inputs: dict[str, Data] = _field(dict)
    layers: dict[str, Layer] = _field(dict)
    # The compiled function: the calls from the databases by their targets, between plain lines.
    opening: list[str] = _field(list)
    calls: dict[str, Call] = _field(dict)
    closing: list[str] = _field(list)
    results: list[str] = _field(list)
    has_backward: bool = False
    is_elementwise: bool = False  # its first call is

    imports: list[str] = _field(list)
    definitions: list[str] = _field(list)
    options: str = ""  # of torch.compile
    before_call: list[str] = _field(list)
    context: str = ""  # of a `with` around the call
    after_call: list[str] = _field(list)  # inside that
    ending: list[str] = _field(list)
    is_rejected: bool = False

    config: dict[str, str] = _field(dict)
    ranks: int = 0
    features: list[str] = _field(list)

    def copy(self) -> Draft:
        return Draft(**{name: copy.copy(value) for name, value in vars(self).items()})

    def join(self, other: Draft) -> None:
        """Takes in another's tensors, layers and statements."""
        for name, value in vars(other).items():
            if isinstance(value, dict):
                getattr(self, name).update(value)
            elif isinstance(value, list):
                getattr(self, name).extend(value)

    @property
    def head(self) -> Call:
        return next(iter(self.calls.values()))

    @head.setter
    def head(self, call: Call) -> None:
        self.calls[next(iter(self.calls))] = call

    @property
    def parameters(self) -> str:
        return ", ".join(self.inputs)

    def statements(self) -> list[str]:
        calls = [f"{target} = {call.text()}" for target, call in self.calls.items()]
        return [*self.opening, *calls, *self.closing]

    def body(self) -> list[str]:
        return [*self.statements(), "return " + ", ".join(self.results)]

    def replace_body(self, lines: list[str], result: Code) -> None:
        self.opening, self.calls, self.closing, self.results = [], {}, lines, [result]

    def call_lines(self, target: str, arguments: str) -> list[str]:
        lines = [f"{target} = operation({arguments})", *self.after_call]
        if self.context:
            lines = [f"with {self.context}:", *indented(lines)]
        if self.is_rejected:
            return ["try:", *indented(lines), "except Exception:", f"    {target} = 'rejected'"]
        return lines + [f"differentiate({target})"] * self.has_backward

    def text_without_helpers(self) -> str:
        layers = [line for name, layer in self.layers.items() for line in layer.lines(name)]
        decorator = f"@torch.compile({self.options})" if self.options else "@torch.compile"
        function = [decorator, f"def operation({self.parameters}):", *indented(self.body())]
        scenario = [f"{name} = {data.text()}" for name, data in self.inputs.items()]
        scenario += [*self.before_call, *self.call_lines("results", self.parameters), *self.ending]
        parts = [layers, self.definitions, function, scenario]
        return "\n\n".join("\n".join(lines) for lines in parts if lines) + "\n"

    def text(self) -> str:
        rest = self.text_without_helpers()
        used = [name for name in HELPERS if f"{name}(" in rest]
        if "differentiate" in used and "filled" not in used:
            used.insert(0, "filled")
        imports = "".join(f"{line}\n" for line in ["import torch", *self.imports])
        return "\n".join([imports, *(HELPERS[name] for name in used), rest])
