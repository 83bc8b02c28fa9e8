"""What a call can read besides its arguments. An exported program holds all that as constants."""

from __future__ import annotations

import collections
import functools
import os
import sys
import sysconfig
import types
import zlib
from typing import Any, Iterator

import torch

SCALARS = (type(None), bool, int, float, complex, str, bytes, torch.dtype, torch.device, slice)
_STANDARD = sysconfig.get_path("stdlib")
_SEQUENCES = (list, tuple, set, frozenset, collections.deque)


@functools.lru_cache(maxsize=None)
def _origin(module_name: str) -> str:
    """Whose code this is: "python", "library" or "user"."""
    if module_name == "__main__" or module_name not in sys.modules:
        return "user"
    if module_name.startswith(("lockstep.", "lockstep_worker.")):
        return "python"
    file = getattr(sys.modules[module_name], "__file__", None) or _STANDARD
    if f"-packages{os.sep}" in file or module_name.partition(".")[0] == "torch":
        return "library"
    return "python" if file.startswith(_STANDARD) else "user"


def bytes_of(tensor: Any) -> Any:
    """A tensor's elements in row-major order, as a tensor of bytes."""
    plain = tensor.detach().resolve_conj().resolve_neg()
    row = torch.empty(plain.shape, dtype=plain.dtype).copy_(plain).view(-1)
    return row.view(torch.uint8)


def is_plain(tensor: Any) -> bool:
    is_dense = tensor.layout == torch.strided and not tensor.is_nested and not tensor.is_quantized
    return type(tensor) in (torch.Tensor, torch.nn.Parameter) and is_dense and tensor.is_cpu


def layout_of(tensor: Any) -> tuple[Any, ...]:
    flags = tensor.requires_grad, tensor.is_conj(), tensor.is_neg()
    return tensor.shape, tensor.dtype, tensor.stride(), tensor.storage_offset(), flags


def _names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names_in(constant)


class NoState:
    """What such an object holds is no part of the program."""


class _Global(NoState):
    """One global variable, as a cell. Its module's other variables are not the call's."""

    def __init__(self, space: dict[str, Any], name: str) -> None:
        self._space, self._name = space, name

    @property
    def cell_contents(self) -> Any:
        return self._space[self._name]

    @cell_contents.setter
    def cell_contents(self, value: Any) -> None:
        self._space[self._name] = value


def _contents(holder: Any) -> list[Any]:
    if isinstance(holder, (types.CellType, _Global)):
        try:
            return [holder.cell_contents]
        except (KeyError, ValueError):
            return []
    if isinstance(holder, type):
        return [part for entry in vars(holder).items() for part in entry]
    if isinstance(holder, dict):
        return [part for entry in holder.items() for part in entry]
    return list(holder)


def _refill(holder: Any, contents: list[Any]) -> None:
    pairs = zip(contents[::2], contents[1::2])
    if isinstance(holder, (types.CellType, _Global)):
        for value in contents:
            holder.cell_contents = value
    elif isinstance(holder, type):
        for name, value in pairs:
            if vars(holder).get(name) is not value:
                setattr(holder, name, value)
    elif isinstance(holder, dict):
        # A subclass may forbid changes, or act on them.
        kind: Any = collections.OrderedDict if isinstance(holder, collections.OrderedDict) else dict
        kind.clear(holder)
        for key, value in pairs:
            kind.__setitem__(holder, key, value)
    else:
        holder.clear()
        (holder.update if isinstance(holder, set) else holder.extend)(contents)


def _parts_of_function(function: Any) -> list[Any]:
    if _origin(function.__module__ or "") != "user":
        return [function.__wrapped__] if hasattr(function, "__wrapped__") else []
    space = function.__globals__
    names = dict.fromkeys(name for name in _names_in(function.__code__) if name in space)
    parts = [vars(function), function.__defaults__, function.__kwdefaults__]
    return [*parts, *(function.__closure__ or ()), *(_Global(space, name) for name in names)]


def _parts(value: Any) -> list[Any]:
    """What an object holds, other than as a container."""
    if isinstance(value, types.FunctionType):
        return _parts_of_function(value)
    if isinstance(value, types.MethodType):
        return [value.__self__, value.__func__]
    if isinstance(value, types.BuiltinMethodType):
        return [value.__self__]
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, (staticmethod, classmethod, property)):
        return [value.fget if isinstance(value, property) else value.__func__]
    if isinstance(value, types.ModuleType):
        is_own = _origin(value.__name__) == "user" and hasattr(value, "__file__")
        return [_Global(vars(value), x) for x in vars(value) if x[:2] != "__"] if is_own else []
    if isinstance(value, type):
        return list(value.__bases__)
    kind = type(value)
    is_data = isinstance(value, torch.nn.Module) or kind.__name__.endswith("Namespace")
    if issubclass(kind, NoState) or (_origin(kind.__module__) == "python" and not is_data):
        return []
    slots = [getattr(value, name, None) for name in getattr(kind, "__slots__", ())]
    try:
        return [kind, object.__getattribute__(value, "__dict__"), *slots]
    except AttributeError:
        return [kind, *slots]


def _is_holder(value: Any) -> bool:
    if isinstance(value, type):
        return _origin(value.__module__) == "user"
    return isinstance(value, (dict, types.CellType, _Global, *_SEQUENCES))


class Reach:
    """All that some objects reach, as it is now."""

    def __init__(self, *roots: Any) -> None:
        self.tensors: list[Any] = []
        self.modules: list[Any] = []  # those that are in no other
        self._facts: list[Any] = []
        self._holders: list[tuple[Any, list[Any]]] = []
        self._kept: list[Any] = []  # so that no id is used twice
        numbers: dict[int, int] = {}
        waiting = collections.deque(roots)
        while waiting:
            value = waiting.popleft()
            if isinstance(value, SCALARS):
                self._facts.append(repr(value))
            elif id(value) in numbers:
                self._facts.append(numbers[id(value)])
            else:
                numbers[id(value)] = len(numbers)
                self._kept.append(value)
                waiting.extend(self._visit(value))
        inner = {id(x) for module in self.modules for x in list(module.modules())[1:]}
        self.modules = [module for module in self.modules if id(module) not in inner]

    def _visit(self, value: Any) -> list[Any]:
        parts = _parts(value)
        if _is_holder(value):
            self._holders.append((value, _contents(value)))
            parts += self._holders[-1][1]
        elif isinstance(value, torch.Tensor):
            self.tensors.append(value)
        elif isinstance(value, torch.nn.Module):
            if "_modules" in object.__getattribute__(value, "__dict__"):
                self.modules.append(value)
        elif type(value).__module__ == "numpy" and hasattr(value, "tobytes"):
            self._facts.append((value.shape, str(value.dtype), zlib.crc32(value.tobytes())))
        elif isinstance(value, types.FunctionType):
            self._facts.append(value.__code__)
        elif not isinstance(value, types.MethodType) and not parts[1:]:
            self._facts.append(id(value))
        self._facts.append((value if isinstance(value, type) else type(value), len(parts)))
        return parts

    def fingerprint(self) -> tuple[Any, ...]:
        """Equal while nothing has changed. A write through `.data` leaves no other mark."""
        sums = [
            (layout_of(x), zlib.crc32(bytes_of(x).numpy())) if is_plain(x) else object()
            for x in self.tensors
        ]
        return (*self._facts, *sums)

    def _changed(self) -> list[tuple[Any, list[Any]]]:
        return [
            (holder, contents)
            for holder, contents in self._holders
            if list(map(id, _contents(holder))) != list(map(id, contents))
        ]

    def has_changed(self) -> bool:
        return bool(self._changed())

    def restore(self) -> None:
        """Takes back what was done to objects, though not to tensors' elements."""
        for holder, contents in self._changed():
            _refill(holder, contents)
