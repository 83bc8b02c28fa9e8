"""Writes a piece of a graph as a program that needs nothing of the user's."""

from __future__ import annotations

import hashlib
import io
import math
import os
import re
from typing import Any, Iterator

import torch
from torch.fx import GraphModule
from torch.fx.node import map_aggregate

from ..failures import WORKER_FOLDER
from ..wire import Message
from .pieces import Piece

_MOST_WRITTEN_ELEMENTS = 2000
_TRIMMED_LENGTHS = (2, 19)  # the second ends inside a vector

# The backward graph is where a custom Function's backward is traced.
_IN_BACKWARD = """\
class InBackward(torch.autograd.Function):
    @staticmethod
    def forward(ctx, slot, {names}):
        ctx.save_for_backward({names})
        return {seed}.clone()

    @staticmethod
    def backward(ctx, gradient):
        {names}, = ctx.saved_tensors
        return f({operands})[{result}], {nones}

slot = torch.zeros({shape}, dtype={dtype}, requires_grad=True)
torch.compile(lambda *args: InBackward.apply(*args))(slot, {names}).backward({seed})
"""


def _function(piece: Piece) -> str:
    """FX's own text, without its names for modules and its releasing of variables."""
    text = piece.module.code.strip().replace("def forward(self, ", "def f(", 1)
    text = text.replace("def forward(self)", "def f()", 1)
    lines = [re.sub(r";  (\w+ = )+None$", "", line) for line in text.splitlines()]
    return "\n".join(line for line in lines if line.strip()) + "\n"


def _literal(tensor: Any) -> str:
    order = sorted(range(tensor.dim()), key=lambda dim: -tensor.stride(dim))
    is_plain = tensor.is_contiguous() or 0 in tensor.stride()
    laid_out = tensor if is_plain else tensor.permute(order)
    values = repr(laid_out.tolist())
    if tensor.dtype == torch.float32:
        values = re.sub(r"\d+\.\d{9,}(e.\d+)?", lambda m: repr(float(f"{float(m[0]):.9g}")), values)
    text = f"torch.tensor({values}, dtype={tensor.dtype}, device=DEVICE)"
    if not tensor.numel():
        text += f".reshape({tuple(laid_out.shape)})"
    return text if is_plain else f"{text}.permute({[order.index(d) for d in range(len(order))]})"


def _stored(tensors: list[Any]) -> tuple[str, str]:
    """Statements that load the tensors, and the file, which is named by its contents."""
    whole = [t.detach().clone() if t.is_contiguous() else t.detach() for t in tensors]
    data = io.BytesIO()
    torch.save(whole, data)
    name = f"inputs-{hashlib.sha1(data.getbuffer()).hexdigest()[:12]}.pt"
    file = os.path.join(WORKER_FOLDER, name)
    with open(file, "wb") as out:
        out.write(data.getbuffer())
    names = "".join(f"x{i}, " for i in range(len(tensors)))
    return (
        f'{names}= torch.load(os.path.join(os.path.dirname(__file__), "{name}"))\n',
        file,
    )


def _trimmed(piece: Piece, length: int) -> Piece:
    """Each long dimension is cut to `length`, also where an argument names it."""
    long = {n for tensor in piece.inputs for n in tensor.shape if n > length}

    def cut(value: Any) -> Any:
        return length if type(value) is int and value in long else value

    small: Piece = object.__new__(Piece)
    small.inputs = [t[tuple(slice(cut(n)) for n in t.shape)] for t in piece.inputs]
    small.module = GraphModule(piece.module, piece.module.graph.__deepcopy__())
    for node in small.module.graph.nodes:
        node.args = map_aggregate(node.args, cut)
    small.module.recompile()
    return small


def _calls(piece: Piece, is_backward: bool) -> Iterator[str]:
    names = [f"x{i}" for i in range(len(piece.inputs))]
    results = piece.module(*[tensor.detach().clone() for tensor in piece.inputs])
    yield f"result = torch.compile(f)({', '.join(names)})\n"
    seed = next((n for n, t in zip(names, piece.inputs) if t.is_floating_point()), None)
    for position, result in enumerate(results if is_backward and seed else ()):
        if isinstance(result, torch.Tensor) and result.is_floating_point():
            yield _IN_BACKWARD.format(
                names=", ".join(names),
                seed=seed,
                operands=", ".join("gradient" if name == seed else name for name in names),
                result=position,
                nones=", ".join(["None"] * len(names)),
                shape=tuple(result.shape),
                dtype=result.dtype,
            )


def candidates(piece: Piece, is_backward: bool) -> list[Message]:
    """Programs that may show what the piece shows, the smallest first."""
    forms = [*(_trimmed(piece, length) for length in _TRIMMED_LENGTHS), piece]
    found: dict[str, str] = {}
    for form in forms:
        is_small = sum(math.prod(t.shape) for t in form.inputs) <= _MOST_WRITTEN_ELEMENTS
        if not is_small and form is not piece:
            continue
        try:
            calls = list(_calls(form, is_backward))
        except Exception:  # cut to sizes that do not fit together
            continue
        data, file = (
            "".join(f"x{i} = {_literal(t)}\n" for i, t in enumerate(form.inputs) if is_small),
            "",
        )
        if not is_small:
            data, file = _stored(form.inputs)
        function = _function(form)
        uses = {"inf": "from math import inf, nan\n", "nan": "from math import inf, nan\n"}
        uses.update({"device(": "from torch import device\n", "os.path": "import os\n"})
        imports = dict.fromkeys(
            line
            for word, line in uses.items()
            if re.search(rf"\b{re.escape(word)}", function + data)
        )
        for call in calls:
            found.setdefault(f"import torch\n{''.join(imports)}\n{function}\n{data}{call}", file)
    return [{"program": program, "file": file} for program, file in found.items()]
