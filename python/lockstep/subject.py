"""One call of a live function or model, and the case that makes it."""

from __future__ import annotations

import inspect
import io
import json
import textwrap
from pathlib import Path
from typing import Any, Mapping

import torch
from torch.utils._pytree import tree_map_only

from . import pickling
from .report import LockstepError

held: tuple[Any, Any, Any] | None = None  # in a fork, for the program to import

_FROM_FORK = "from lockstep.subject import held as _held\n"
_FROM_FILE = """\
import os
_held = torch.load(os.path.join(os.path.dirname(__file__), {name!r}), weights_only=False)
"""
_BACKWARD = """\
def _tensors(value, depth=6):
    if isinstance(value, torch.Tensor):
        return [value] if value.requires_grad else []
    if not isinstance(value, (dict, list, tuple)):
        value = {} if callable(value) else getattr(value, "__dict__", {})
    parts = value.values() if isinstance(value, dict) else value
    return [tensor for part in parts if depth for tensor in _tensors(part, depth - 1)]
def _backward(outputs):
    seed = torch.Generator().manual_seed(0)
    weights = [torch.randn(t.shape, generator=seed, device="cpu").to(t.device) for t in outputs]
    if outputs:
        sum((t * w).sum().real.cpu() for t, w in zip(outputs, weights)).backward()
_backward(_tensors(result))
"""


def _uncompiled(function: Any) -> Any:
    if isinstance(function, torch._dynamo.OptimizedModule):
        return _uncompiled(function._orig_mod)
    if inspect.isfunction(function) and function.__code__.co_filename.endswith(
        ("/eval_frame.py", "/worker/wrappers.py")
    ):
        return torch._dynamo.eval_frame.innermost_fn(function)
    return function


class _Rehearsal(pickling.Pickler):
    """Pickles all but the elements."""

    def persistent_id(self, value: Any) -> int | None:
        return 0 if isinstance(value, (torch.Tensor, type)) else None


def _modes(device: str) -> list[str]:
    modes = ["torch.no_grad()"] * (not torch.is_grad_enabled())
    if torch.is_inference_mode_enabled():
        modes = ["torch.inference_mode()"]
    if torch.is_autocast_enabled() if device == "cuda" else torch.is_autocast_cpu_enabled():
        dtype = (
            torch.get_autocast_gpu_dtype() if device == "cuda" else torch.get_autocast_cpu_dtype()
        )
        modes.append(f"torch.autocast({device!r}, {dtype})")
    return modes


class Subject:
    def __init__(
        self, function: Any, args: Any, kwargs: Any, options: Mapping[str, Any], keys: Any
    ) -> None:
        """`options` are for `torch.compile`, and `keys` for the case."""
        if not callable(function):
            raise LockstepError(f"expected a model or a function, not a {type(function).__name__}")
        for name, value in [*((f"args[{i}]", x) for i, x in enumerate(args)), *kwargs.items()]:
            # Even forks would share what is outside the process: a file, a lock, a socket.
            try:
                _Rehearsal(io.BytesIO()).dump(value)
            except Exception as error:
                raise LockstepError(
                    f"the argument {name}, a {type(value).__name__}, cannot be copied ({error}),"
                    " so the two runs cannot be given equal inputs"
                ) from None
        self._function = _uncompiled(function)
        self._args, self._kwargs = args, kwargs
        self._options, self._keys = options, keys
        self.name = getattr(self._function, "__name__", type(self._function).__name__)
        self.device = "cuda" if torch.cuda.is_initialized() else "cpu"
        self._modes = _modes(self.device)
        self.with_gradients = torch.is_grad_enabled()

    def _objects(self) -> tuple[Any, Any, Any]:
        """Gradients are not to flow on into whatever computed an argument."""
        cut: dict[int, Any] = {}

        def without_history(tensor: Any) -> Any:
            if tensor.is_leaf:
                return tensor
            with torch.enable_grad():
                return cut.setdefault(id(tensor), tensor.detach().requires_grad_().clone())

        given = (self._args, self._kwargs)
        changed = tree_map_only(torch.Tensor, without_history, given)
        return (self._function, *(changed if cut else given))

    def hold(self) -> None:
        global held
        held = self._objects()

    def _case(self, loading: str) -> str:
        callee = "model" if isinstance(self._function, torch.nn.Module) else "function"
        options = "".join(f", {name}={value!r}" for name, value in self._options.items())
        call = f"result = torch.compile({callee}{options})(*args, **kwargs)\n"
        if self._modes:
            call = f"with {', '.join(self._modes)}:\n    {call}"
        program = f"import torch\n{loading}{callee}, args, kwargs = _held\n{call}"
        keys = {"name": self.name, **self._keys}
        head = "".join(f"{key}: {json.dumps(x, ensure_ascii=False)}\n" for key, x in keys.items())
        return f"{head}program: |\n" + textwrap.indent(
            program + _BACKWARD * self.with_gradients, "  "
        )

    def write_for_forks(self, file: Path) -> None:
        file.write_text(self._case(_FROM_FORK), encoding="utf-8")

    def save(self, file: Path) -> None:
        """With the objects in a file beside it. Replaces neither."""
        data = file.with_suffix(".pt")
        for path in (file, data):
            if path.exists():
                raise FileExistsError(f"{path} exists; move it away or save elsewhere")
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            torch.save(self._objects(), data, pickle_module=pickling)
        except Exception as error:
            data.unlink(missing_ok=True)
            raise LockstepError(f"{self.name} cannot be copied to a file: {error}") from None
        file.write_text(self._case(_FROM_FILE.format(name=data.name)), encoding="utf-8")
