"""Twins where nothing can fork, as with a GPU: eager runs in this process, on copies."""

from __future__ import annotations

import contextlib
import io
import pickle
import random
import sys
import types
from typing import Any, Iterator

import torch

from .. import pickling
from ..worker.calls import Invocation
from ..worker.hosting import is_users_file
from ..worker.observer import unnoticed
from ..worker.wrappers import Wrappers


class _Freezing(pickling.Pickler):
    """Classes and modules are shared. A user's functions are copied with what they refer to."""

    def __init__(self, file: io.BytesIO, wrappers: Wrappers) -> None:
        super().__init__(file)
        self.shared: list[Any] = []
        self.storages: dict[int, Any] = {}
        self._wrappers = wrappers

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, (type, types.ModuleType)) or type(value) is object:  # a sentinel
            self.shared.append(value)
            return len(self.shared) - 1
        if isinstance(value, torch.UntypedStorage):
            if value._cdata not in self.storages:
                self.storages[value._cdata] = value.clone()
            return (value._cdata,)
        return None

    def reducer_override(self, value: Any) -> Any:
        if (plain := self._wrappers.unwrap(value)) is not value:
            return _same, (plain,)
        if type(value) is types.FunctionType and is_users_file(value.__code__.co_filename):
            return self._dynamic_function_reduce(value)
        if type(value) in (torch.Tensor, torch.nn.Parameter) and value.layout == torch.strided:
            layout = (value.storage_offset(), value.shape, value.stride())
            bits = (value.is_conj(), value.is_neg(), value.requires_grad, value.is_leaf)
            made = (type(value), value.untyped_storage(), value.dtype, layout, *bits)
            state = (value.grad if value.is_leaf else None, value._backward_hooks, vars(value))
            return _tensor, made, state, None, None, _fill_tensor
        return super().reducer_override(value)


def _same(value: Any) -> Any:
    return value


class _Computed(torch.autograd.Function):  # type: ignore[misc]
    """Gives a tensor a history, and leaves it in its storage."""

    @staticmethod
    def forward(context: Any, source: Any, held: list[Any]) -> Any:
        return held.pop()

    @staticmethod
    def backward(context: Any, gradient: Any) -> Any:
        return None, None


def _tensor(kind: type, storage: Any, dtype: Any, layout: Any, *bits: bool) -> Any:
    is_conj, is_neg, requires_grad, is_leaf = bits
    tensor = torch.empty(0, dtype=dtype, device=storage.device).set_(storage, *layout)
    torch._C._set_conj(tensor, is_conj)
    torch._C._set_neg(tensor, is_neg)
    if kind is torch.nn.Parameter:
        return torch.nn.Parameter(tensor, requires_grad)
    if is_leaf:
        return tensor.requires_grad_(requires_grad)
    with torch.enable_grad():
        return _Computed.apply(torch.ones((), requires_grad=True), [tensor])


def _fill_tensor(tensor: Any, state: tuple[Any, Any, dict[str, Any]]) -> None:
    tensor.grad, hooks, attributes = state
    if hooks:
        tensor._backward_hooks = hooks
    vars(tensor).update(attributes)


class _Thawing(pickle.Unpickler):
    def __init__(self, data: bytes, frozen: _Freezing) -> None:
        super().__init__(io.BytesIO(data))
        self._shared = frozen.shared
        self._storages = {key: storage.clone() for key, storage in frozen.storages.items()}

    def persistent_load(self, key: Any) -> Any:
        return self._shared[key] if isinstance(key, int) else self._storages[key[0]]


class _Draws:
    """The state of the global generators."""

    def __init__(self) -> None:
        self._numpy = sys.modules.get("numpy.random")
        self._numpys = self._numpy and self._numpy.get_state()
        self._pythons, self._cpus = random.getstate(), torch.get_rng_state()
        self._gpus = torch.cuda.get_rng_state_all() if torch.cuda.is_initialized() else []

    def restore(self) -> None:
        if self._numpy:
            self._numpy.set_state(self._numpys)
        random.setstate(self._pythons)
        torch.set_rng_state(self._cpus)
        torch.cuda.set_rng_state_all(self._gpus)


class Frozen:
    """A call that is yet to be made. Raises whatever pickling it does."""

    def __init__(self, call: Invocation, wrappers: Wrappers) -> None:
        data = io.BytesIO()
        self._freezing = _Freezing(data, wrappers)
        with unnoticed():
            self._freezing.dump((call.plain, call.args, call.named))
        self._data, self._moment = data.getvalue(), call.moment
        self._draws = _Draws()
        self._has_grad = torch.is_grad_enabled()

    @contextlib.contextmanager
    def thawed(self, filename: str) -> Iterator[Invocation]:
        """A new copy each time."""
        with unnoticed():
            plain, args, named = _Thawing(self._data, self._freezing).load()
        now, quiet = _Draws(), io.StringIO()
        self._draws.restore()
        try:
            with contextlib.redirect_stdout(quiet), contextlib.redirect_stderr(quiet):  # noqa: SIM117
                with torch.set_grad_enabled(self._has_grad):
                    yield Invocation(plain, args, named, self._moment, filename)
        finally:
            now.restore()
