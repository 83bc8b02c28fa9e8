"""Writes `core::Snapshot`s: the graph of objects that the program's variables reach."""

from __future__ import annotations

import contextlib
import types
import warnings
from typing import Any

import torch
from torch.utils._python_dispatch import _disable_current_modes

from . import tensors
from .compiler import Compiler
from .objects import Held, Reader, Slot, Unreadable
from .tensors import TooLargeError
from .wire import Channel, Message

_MOST_REFERENCES = 2_000_000


class Observer:
    def __init__(self, channel: Channel, compiler: Compiler, filename: str) -> None:
        self._channel = channel
        self._compiler = compiler
        self._reader = Reader(compiler, filename)
        self._sent_data: dict[bytes, int] = {}
        # Only the last snapshot's objects are held: that is all that identity needs.
        self._previous: dict[int, tuple[Any, int]] = {}
        self._identities = 0

    def snapshot(self, variables: dict[str, Any], statement: int, lines: list[int]) -> None:
        roots = [
            (Slot.VARIABLE, name, value)
            for name, value in variables.items()
            if not (name.startswith("_") or name == "DEVICE" or type(value) is types.ModuleType)
        ]
        with contextlib.ExitStack() as quiet:
            quiet.enter_context(warnings.catch_warnings())
            warnings.simplefilter("ignore")
            modes = [torch.is_grad_enabled(), torch.is_autocast_cpu_enabled()]
            modes[1] |= torch.is_autocast_enabled()
            quiet.enter_context(torch._C.DisableTorchFunction())
            if torch._C._len_torch_dispatch_stack():
                quiet.enter_context(_disable_current_modes())
            nodes = self._walk(roots)
        self._channel.send({"statement": statement, "lines": lines, "modes": modes, "nodes": nodes})

    def _walk(self, roots: list[Held]) -> list[list[Any]]:
        """Breadth first, to spare the stack. A node is [id, type, text, edges, tensor]."""
        nodes: list[list[Any]] = [[0, "", "", roots, None]]
        seen: dict[int, tuple[Any, int]] = {}
        identities: dict[int, tuple[Any, int]] = {}
        references = 0
        for node in nodes:
            edges = []
            for slot, key, held in node[3]:
                value = self._compiler.unwrap(held)
                if id(value) not in seen:
                    seen[id(value)] = (value, len(nodes))
                    nodes.append(self._node(value, identities))
                edges.append((slot, key, seen[id(value)][1]))
            node[3] = edges
            references += len(edges)
            if references > _MOST_REFERENCES:
                raise TooLargeError(
                    f"the program's variables reach over {_MOST_REFERENCES} objects"
                )
        self._previous = identities
        return nodes

    def _node(self, value: Any, identities: dict[int, tuple[Any, int]]) -> list[Any]:
        try:
            has_identity, type_name, text, held = self._reader.read(value)
            is_tensor = issubclass(type(value), torch.Tensor)
            facts = self._tensor(value, held) if is_tensor else None
        except TooLargeError:
            raise
        except Exception as error:
            return self._node(Unreadable(error), identities)
        if not has_identity:
            return [0, type_name, text, held, facts]
        self._identities += 1
        identities[id(value)] = self._previous.get(id(value), (value, self._identities))
        return [identities[id(value)][1], type_name, text, held, facts]

    def _tensor(self, tensor: Any, held: list[Held]) -> Message | None:
        if tensor.is_nested and type(tensor) is torch.Tensor:
            held.append((Slot.ATTRIBUTE, "unbind()", tensor.detach().unbind()))
            return None
        facts, data = tensors.read_layout(tensor)
        if data is not None:
            if data not in self._sent_data:
                self._sent_data[data] = len(self._sent_data)
                self._channel.send_bytes(data)
            facts["data"] = self._sent_data[data]
        facts["is_parameter"] = isinstance(tensor, torch.nn.Parameter)
        facts["requires_grad"] = tensor.requires_grad
        try:
            facts.update(has_grad_fn=tensor.grad_fn is not None, is_leaf=tensor.is_leaf)
        except RuntimeError as error:  # a view whose base was written in another grad mode
            held.append((Slot.ATTRIBUTE, "grad_fn", Unreadable(error)))
            return facts
        if tensor.grad is not None:
            held.append((Slot.ATTRIBUTE, "grad", tensor.grad))
        # A compiler may move an intermediate's hooks into its backward graph; a leaf's must stay.
        if facts["is_leaf"] and tensor._backward_hooks:
            held.extend(self._reader.hooks("_backward_hooks", tensor._backward_hooks))
        return facts
