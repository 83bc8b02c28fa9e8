"""What `torch.compile` returns, on both sides: something whose calls can be seen."""

from __future__ import annotations

import contextlib
import copy
import functools
import threading
import types
from typing import Any, Callable, Dict, Iterator, Tuple
from unittest import mock

import torch
import torch._dynamo

from . import hosting

# Is given the plain callable, the compiled one, the arguments, and whether hooks stand around it.
OnCall = Callable[[Any, Any, Tuple[Any, ...], Dict[str, Any], bool], Any]

_RealWrapper = torch._dynamo.OptimizedModule
_WRAPPED = "_torchdynamo_lockstep_wraps"  # like Dynamo's own marks, which are not compared
_RETURNING_SELF = frozenset(
    "train eval to to_empty cpu cuda type float double half bfloat16 apply requires_grad_".split()  # noqa: SIM905
)
_SHOWING_WRAPPER = frozenset(("modules", "named_modules", "children", "named_children"))


class State(threading.local):
    is_inside = False  # a compiled call, whose own compiled calls are part of it
    is_eager = False  # in a twin


class OptimizedModule(torch.nn.Module):  # type: ignore[misc]
    """The baseline's wrapper. Unlike PyTorch's, it has no hooks or names of its own.

    In a varied run it shows itself as PyTorch's does, so that what depends on that is noise.
    """

    wrappers: Wrappers

    def __init__(self, module: Any) -> None:
        object.__setattr__(self, "_orig_mod", module)

    def __getattribute__(self, name: str) -> Any:
        if name in ("_orig_mod", "__call__", "__deepcopy__", "__reduce_ex__"):
            return object.__getattribute__(self, name)
        module, wrappers = self._orig_mod, OptimizedModule.wrappers
        if name == "forward":
            return wrappers.observed(module, module.forward)
        if wrappers.is_varied and name == "__class__":
            return OptimizedModule
        if wrappers.is_varied and name in _SHOWING_WRAPPER:
            return getattr(torch.nn.ModuleDict({"_orig_mod": module}), name)
        member = getattr(module, name)
        if name not in _RETURNING_SELF or not callable(member):
            return member
        return lambda *args, **named: self if (got := member(*args, **named)) is module else got

    def __call__(self, *args: Any, **named: Any) -> Any:
        return OptimizedModule.wrappers.call(self._orig_mod, self._orig_mod, args, named)

    def __deepcopy__(self, memo: Any) -> Any:
        return OptimizedModule(copy.deepcopy(self._orig_mod, memo))

    def __reduce_ex__(self, protocol: Any) -> Any:
        return OptimizedModule, (self._orig_mod,)

    def __repr__(self) -> str:
        return "OptimizedModule" * OptimizedModule.wrappers.is_varied + repr(self._orig_mod)

    def __bool__(self) -> bool:
        return bool(self._orig_mod)


def _passed_on(name: str) -> Any:
    return lambda self, *args: getattr(self._orig_mod, name)(*args)


for _name in ("setattr", "delattr", "getitem", "setitem", "len", "iter", "dir"):
    setattr(OptimizedModule, f"__{_name}__", _passed_on(f"__{_name}__"))


def _has_own_hooks(attributes: Any) -> bool:
    """These run around the call that is seen here, but inside it on the baseline."""
    tables = [table for name, table in attributes.items() if name.endswith("_hooks")]
    hooks = vars(torch.nn.modules.module)
    return any(tables) or any(table for name, table in hooks.items() if name.startswith("_global_"))


class Wrappers:
    def __init__(self, is_varied: bool, exporter: Any = None) -> None:
        self.is_varied = is_varied
        self._exporter = exporter  # compiles each call, where torch.compile has done nothing
        self.state = State()
        self.on_call: OnCall | None = None
        # By the wrapper's id: the wrapper, what it wraps, and the attributes it began with.
        self._known: dict[int, tuple[Any, Any, dict[str, Any]]] = {}

    @contextlib.contextmanager
    def installed(self) -> Iterator[None]:
        OptimizedModule.wrappers = self
        initialize = _RealWrapper._initialize

        def initialize_copy_too(wrapper: Any) -> None:
            initialize(wrapper)
            if self.on_call and not isinstance(wrapper.dynamo_ctx, _Disabling):
                observed = self.observed(wrapper._orig_mod, wrapper.forward, vars(wrapper))
                object.__setattr__(wrapper, "forward", observed)

        with mock.patch.object(_RealWrapper, "_initialize", initialize_copy_too):
            yield

    def call(self, plain: Any, compiled: Any, args: Any, named: Any, tables: Any = None) -> Any:
        if self._exporter and not self.state.is_inside:
            compiled = functools.partial(self._exporter.call, compiled)
        if self.state.is_inside or self.on_call is None:
            return (plain if self.state.is_eager else compiled)(*args, **named)
        return self.on_call(plain, compiled, args, named, tables and _has_own_hooks(tables))

    def observed(self, plain: Any, compiled: Any, tables: Any = None) -> Any:
        def wrapper(*args: Any, **named: Any) -> Any:
            if torch.compiler.is_compiling():
                return compiled(*args, **named)
            return self.call(plain, compiled, args, named, tables)

        functools.update_wrapper(wrapper, compiled)
        # Dynamo unwraps what it has wrapped before, and tells that by this mark.
        if "_torchdynamo_wrapper_id" in vars(wrapper):
            vars(wrapper)["_torchdynamo_wrapper_id"] = id(wrapper)
        torch._dynamo.eval_frame.skip_code(wrapper.__code__)
        return wrapper

    def wrap(self, plain: Any, compiled: Any) -> Any:
        if (self.on_call or self._exporter) and not isinstance(plain, type):
            if not isinstance(compiled, torch.nn.Module):
                compiled = self.observed(self.unwrap(plain), compiled)
            elif compiled is plain:
                return OptimizedModule(self.unwrap(plain))
        if compiled is not plain and isinstance(compiled, types.FunctionType):
            # With the id, since other decorators copy a function's attributes.
            vars(compiled)[_WRAPPED] = (id(compiled), plain)
            if not hosting.is_hosted:  # whose tests may wait for it to be freed
                self._known[id(compiled)] = (compiled, plain, dict(vars(compiled)))
        return compiled

    def unwrap(self, value: Any) -> Any:
        """A compiled wrapper counts as the thing it wraps."""
        if type(value) is types.FunctionType:
            wrapper, wrapped = vars(value).get(_WRAPPED, (0, None))
            return self.unwrap(wrapped) if wrapper == id(value) else value
        if issubclass(type(value), (_RealWrapper, OptimizedModule)):
            return self.unwrap(value._orig_mod)
        return value

    def attributes_set_on(self, function: Any) -> dict[str, Any]:
        """Those of its wrappers. Without any compiler they would land on the function itself."""
        return {
            name: value
            for wrapper, wrapped, initial in self._known.values()
            if wrapped is function
            for name, value in vars(wrapper).items()
            if name not in initial or initial[name] is not value
        }


_Disabling = torch._dynamo.eval_frame.DisableContext
torch._dynamo.eval_frame.skip_code(Wrappers.call.__code__)
