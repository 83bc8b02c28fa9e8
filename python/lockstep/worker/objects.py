"""What each kind of Python object shows and holds. `core/observation.h` has the rules."""

from __future__ import annotations

import collections
import enum
import functools
import hashlib
import itertools
import marshal
import sys
import sysconfig
import types
from typing import Any, Iterable, List, Mapping, Tuple

import torch

from .hosting import is_users_file
from .tensors import is_named
from .wrappers import Wrappers


class Slot:
    """The values of `core::Slot`."""

    VARIABLE, INDEX, KEY, ENTRY_KEY, ENTRY_VALUE, MEMBER = range(6)
    ATTRIBUTE, PARAMETER, BUFFER, SUBMODULE, HOOK, CELL = range(6, 12)


Held = Tuple[int, str, Any]
Reading = Tuple[bool, str, str, List[Held]]  # has identity, type, text, what it holds

_SCALARS = (type(None), bool, int, float, complex, str, bytes, range, slice, type(Ellipsis))
_TORCH_SCALARS = (torch.dtype, torch.device, torch.layout, torch.memory_format)
_MODULE_TABLES = {
    "_parameters": Slot.PARAMETER,
    "_buffers": Slot.BUFFER,
    "_modules": Slot.SUBMODULE,
}
_HOOK_TABLES = (
    "_forward_pre_hooks",
    "_forward_hooks",
    "_backward_pre_hooks",
    "_backward_hooks",
    "_state_dict_pre_hooks",
    "_state_dict_hooks",
    "_load_state_dict_pre_hooks",
    "_load_state_dict_post_hooks",
)
_MODULE_BOOKKEEPING = frozenset(vars(torch.nn.Module())) - {"training"}
_CLASS_BOOKKEEPING = ("_fields", "_field_defaults", "_abc_impl", "_is_protocol", "_backward_cls")
# The marks that PyTorch leaves on the objects that it compiles.
_MARKS = (
    "_dynamo",
    "_torchdynamo",
    "_has_dynamo",
    "_is_torch_compile",
    "_compiled_call_impl",
    "_is_param",
    "_specialize_on",
    "___needs_",
    "__wrapped__",
    "get_compiler_config",
)
_OPEN_LIBRARY_CLASSES = (
    types.SimpleNamespace,
    collections.UserDict,
    collections.UserList,
    collections.ChainMap,
)
_WHOLE_CLASSES = (*_OPEN_LIBRARY_CLASSES, torch.Tensor, torch.nn.Module, types.FunctionType, type)
_NOT_PLAIN = (torch.Tensor, torch.nn.Module, torch.optim.Optimizer)
_COMPILER_PACKAGES = ("torch._", "torch.fx", "torch.distributed.", "torch.autograd", "unittest")
_MOST_PROBE_DEPTH = 4
_MOST_PROBED = 32
_MOST_TEXTS_WALKED = 10_000
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")


class Unreadable:
    """Stands for a read that raised."""

    def __init__(self, error: Exception) -> None:
        self.error_type = type(error).__name__


@functools.lru_cache(maxsize=None)
def _is_library(module_name: str) -> bool:
    """Python's, PyTorch's and pytest's objects keep private state that no program relies on."""
    if module_name.partition(".")[0] in ("torch", "_pytest"):
        return True
    if module_name == "__main__" or module_name not in sys.modules:
        return False
    module = sys.modules[module_name]
    if module.__spec__ is None:  # made by the program
        return False
    file = getattr(module, "__file__", None) or _STANDARD_LIBRARY
    return file.startswith(_STANDARD_LIBRARY) and "-packages/" not in file


def _scalar_text(value: Any) -> str | None:
    kind = type(value)
    if kind is int and value.bit_length() > 4096:
        return hex(value)  # Python refuses to print it in decimal
    if kind in _SCALARS or kind in _TORCH_SCALARS:
        return repr(value)
    if issubclass(kind, enum.Enum):
        return f"{kind.__name__}.{value.name}"
    return None


def _key_text(key: Any) -> str | None:
    if type(key) is tuple:
        return repr(key) if all(_key_text(part) is not None for part in key) else None
    return _scalar_text(key)


def _entries(mapping: Any) -> list[Held]:
    base: Any = collections.OrderedDict if isinstance(mapping, collections.OrderedDict) else dict
    held: list[Held] = []
    for position, (key, value) in enumerate(base.items(mapping)):
        text = _key_text(key)
        if text is None:
            held += [(Slot.ENTRY_KEY, str(position), key), (Slot.ENTRY_VALUE, str(position), value)]
        else:
            held.append((Slot.KEY, text, value))
    return held


def _members(members: Any) -> list[Held]:
    """Members without a repr have no order to pair them by, so only their types are kept."""
    texts = [(_key_text(member), member) for member in members]
    named = sorted(text for text, _ in texts if text is not None)
    others = sorted(type(member).__name__ for text, member in texts if text is None)
    return [(Slot.MEMBER, text, None) for text in named + others]


def _attributes(table: Mapping[Any, Any], hidden: Any = ()) -> list[Held]:
    return [
        (Slot.ATTRIBUTE, name, value)
        for name, value in table.items()
        if isinstance(name, str) and name not in hidden and not name.startswith(_MARKS)
    ]


def _instance_table(value: Any) -> dict[str, Any]:
    """The instance's dict and slots, past any `__getattribute__` of its own."""
    kind = type(value)
    table = dict(object.__getattribute__(value, "__dict__")) if kind.__dictoffset__ else {}
    for base in kind.__mro__:
        for name, slot in vars(base).items() if "__slots__" in vars(base) else ():
            if isinstance(slot, types.MemberDescriptorType):
                try:
                    table[name] = slot.__get__(value)
                except AttributeError:  # empty
                    continue
    return table


def _elements(sequence: Any, base: Any) -> list[Held]:
    return [(Slot.INDEX, str(i), element) for i, element in enumerate(base.__iter__(sequence))]


def _table_digest(table: Any) -> str | None:
    """A tokenizer's vocabulary would take longer to walk than its model takes to run."""
    first = next(iter(table))
    if type(first[0] if type(first) in (tuple, list) and first else first) is not str:
        return None
    try:
        return f"hashed {hashlib.sha1(marshal.dumps(table, 2)).hexdigest()[:20]}"
    except ValueError:  # it holds more than Python's own values
        return None


def _contents(value: Any) -> tuple[str, list[Held]] | None:
    """The text and holdings that an object has from a library class that we can look into."""
    kind = type(value)
    if kind in (list, dict) and len(value) > _MOST_TEXTS_WALKED and (text := _table_digest(value)):
        return text, _attributes({"__len__()": len(value)})
    if issubclass(kind, (list, tuple)):
        return "", _elements(value, list if issubclass(kind, list) else tuple)
    if issubclass(kind, collections.deque):
        limit = "" if value.maxlen is None else f"maxlen={value.maxlen}"
        return limit, _elements(value, collections.deque)
    if issubclass(kind, dict):
        return "", _entries(value)
    if issubclass(kind, (set, frozenset)):
        return "", _members(value)
    if issubclass(kind, functools.partial):
        return "", _attributes({"func": value.func, "args": value.args, "keywords": value.keywords})
    if issubclass(kind, torch.optim.Optimizer):
        return "", _attributes({"param_groups": value.param_groups, "state": value.state})
    if issubclass(kind, (int, float, str, bytes, bytearray)):
        builtin: Any = next(base for base in kind.__mro__ if base.__module__ == "builtins")
        return builtin.__repr__(value), []
    if is_numpy(kind):  # of text, dates or objects
        return str(value.dtype), _attributes({"tolist()": value.tolist()})
    return None


def is_numpy(kind: type) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and issubclass(kind, (numpy.ndarray, numpy.generic))


def flags_of(kind: type) -> int:
    """`is_partial` and `has_slots` of `core::Node`, as bits."""
    is_partial = _is_library(kind.__module__) and not issubclass(kind, _WHOLE_CLASSES)
    return is_partial | (not kind.__dictoffset__) << 1


def is_installed(kind: type) -> bool:
    """Whether it is an installed package's class, and no tensor, module or optimizer."""
    file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
    return "-packages/" in file and not issubclass(kind, _NOT_PLAIN)


def _leads_to_tensor(value: Any, depth: int) -> bool:
    kind = type(value)
    if issubclass(kind, torch.Tensor) or is_numpy(kind):
        return True
    if depth == 0 or callable(value) or kind.__module__.startswith(_COMPILER_PACKAGES):
        return False
    parts: Iterable[Any] = ()
    if kind in (list, tuple, collections.deque):
        parts = value
    elif kind in (dict, collections.OrderedDict):
        parts = value.values()
    elif kind.__dictoffset__ and kind is not types.ModuleType:
        parts = object.__getattribute__(value, "__dict__").values()
    return any(_leads_to_tensor(part, depth - 1) for part in itertools.islice(parts, _MOST_PROBED))


def _results_in(value: Any) -> list[Held]:
    if not type(value).__dictoffset__ or not _leads_to_tensor(value, _MOST_PROBE_DEPTH):
        return []
    table = _instance_table(value)
    return _attributes({k: v for k, v in table.items() if _leads_to_tensor(v, _MOST_PROBE_DEPTH)})


def _is_grad_fn(kind: type) -> bool:
    return hasattr(kind, "next_functions")


class Reader:
    def __init__(self, wrappers: Wrappers, filename: str) -> None:
        self._wrappers = wrappers
        self._filename = filename

    def read(self, value: Any) -> Reading:
        kind = type(value)
        text = _scalar_text(value)
        if text is not None:
            return False, kind.__name__, text, []
        if kind is Unreadable:
            return False, "unreadable", value.error_type, []
        if kind is types.FunctionType:
            return self._function(value)
        if kind is types.MethodType:
            held = {"__self__": value.__self__, "__func__": value.__func__}
            return False, "method", "", _attributes(held)
        if issubclass(kind, type):
            return self._class(value)
        if issubclass(kind, types.ModuleType):
            return False, "module", value.__name__, []
        if issubclass(kind, torch.Tensor):
            return self._tensor(value)
        if issubclass(kind, torch.nn.Module):
            return True, kind.__name__, "", self._module(value) + self._own_class(kind)
        return self._instance(value)

    @staticmethod
    def hooks(table_name: str, table: Any) -> list[Held]:
        return [(Slot.HOOK, f"{table_name}[{i}]", hook) for i, hook in enumerate(table.values())]

    def _is_own(self, value: Any) -> bool:
        if type(value) is not types.FunctionType:
            return False
        file = value.__code__.co_filename
        return file == self._filename or is_users_file(file)

    @staticmethod
    def _own_class(kind: type) -> list[Held]:
        return [(Slot.ATTRIBUTE, "__class__", kind)] if kind.__module__ == "__main__" else []

    def _function(self, function: Any) -> Reading:
        if not self._is_own(function):
            return False, "function", function.__name__, []
        held = _attributes({**vars(function), **self._wrappers.attributes_set_on(function)})
        defaults = {name: getattr(function, name) for name in ("__defaults__", "__kwdefaults__")}
        held += _attributes({name: values for name, values in defaults.items() if values})
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
            try:
                held += [] if name == "__class__" else [(Slot.CELL, name, cell.cell_contents)]
            except ValueError:  # not yet assigned
                continue
        return True, "function", function.__name__, held

    def _class(self, kind: type) -> Reading:
        if kind.__module__ != "__main__" or issubclass(kind, enum.Enum):
            return False, "type", kind.__name__, []
        table = {}
        for name, member in vars(kind).items():
            is_unbound = isinstance(member, (staticmethod, classmethod))
            value = self._wrappers.unwrap(member.__func__ if is_unbound else member)
            if name.startswith("__") and name.endswith("__"):
                # Only for what they close over. Dynamo wraps a module class's __setattr__.
                cells = value.__code__.co_freevars if self._is_own(value) else ()
                if set(cells) - {"__class__"} and name != "__setattr__":
                    table[name] = value
            elif self._is_own(value) or not hasattr(type(value), "__get__"):
                table[name] = value
        own_bases = [base for base in kind.__bases__ if base.__module__ == "__main__"]
        if own_bases:
            table["__bases__"] = kind.__bases__
        return True, "type", kind.__name__, _attributes(table, _CLASS_BOOKKEEPING)

    def _tensor(self, tensor: Any) -> Reading:
        kind = type(tensor)
        if is_named(tensor, "AsyncCollectiveTensor"):
            return True, "Tensor", "", []
        hidden = ("_spec",) if is_named(tensor, "DTensor") else ()
        held = _attributes(_instance_table(tensor), hidden) + self._own_class(kind)
        return (
            True,
            kind.__name__,
            "" if tensor.layout == torch.strided else str(tensor.layout),
            held,
        )

    def _module(self, module: Any) -> list[Held]:
        table = _instance_table(module)
        held: list[Held] = []
        for table_name, slot in _MODULE_TABLES.items():
            held += [(slot, name, value) for name, value in table.get(table_name, {}).items()]
        for table_name in _HOOK_TABLES:
            held += self.hooks(table_name, table.get(table_name, {}))
        if table.get("_non_persistent_buffers_set"):
            held += _attributes(
                {"_non_persistent_buffers_set": table["_non_persistent_buffers_set"]}
            )
        return held + _attributes(table, _MODULE_BOOKKEEPING)

    def _instance(self, value: Any) -> Reading:
        kind = type(value)
        is_open = not _is_library(kind.__module__) or issubclass(kind, _OPEN_LIBRARY_CLASSES)
        contents = _contents(value)
        if _is_grad_fn(kind):
            return False, "grad_fn", "", []
        if contents is None and not is_open:
            if hasattr(kind, "__next__"):
                return False, "iterator", "", []
            return False, kind.__name__, "", _results_in(value)
        text, held = contents or ("", [])
        if is_open:
            held += _attributes(_instance_table(value)) + self._own_class(kind)
        is_frozen = getattr(getattr(kind, "__dataclass_params__", None), "frozen", False)
        is_value = is_frozen or issubclass(kind, (tuple, frozenset, int, float, str, bytes))
        return not is_value, kind.__name__, text, held
