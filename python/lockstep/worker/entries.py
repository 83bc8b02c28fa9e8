"""Every way into `torch.compile`, made to mean the target's compiler, or nothing."""

from __future__ import annotations

import contextlib
import functools
import sys
from typing import Any, Callable, ContextManager, Iterator

import torch
import torch._dynamo

# These only pass a user's request on. Elsewhere in PyTorch, as in torch.cond, compiling is how
# an operator is implemented, on both sides.
_GO_BETWEENS = ("torch.nn.modules.module", "torch.compiler", "torch._dynamo.testing")

AS_WRITTEN = object()  # for a back end: the one that the program names

Wrap = Callable[[Any, Any], Any]  # what was given and what compiling gave, to what is returned


class _Entries:
    def __init__(self, backend: Any, wrap: Wrap) -> None:
        self._backend = backend
        self._wrap = wrap

    def _decorator(self, compile_it: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def decorate(model: Any) -> Any:
            if not callable(model):  # on a baseline too, or the mistake would be a finding
                raise AssertionError("torch.compile needs a callable")
            return self._wrap(model, compile_it(model) if self._backend else model)

        return decorate

    def compile(self, real: Any, model: Any = None, **options: Any) -> Any:
        if self._backend is not AS_WRITTEN:
            options["backend"] = self._backend
        if self._backend not in (AS_WRITTEN, "inductor"):
            options.pop("mode", None)
            options.pop("options", None)
        decorate = self._decorator(functools.partial(real, **options))
        return decorate if model is None else decorate(model)

    def optimize(self, real: Any, *given: Any, **options: Any) -> Any:
        if self._backend is not AS_WRITTEN:
            given = (self._backend,)
            options.pop("backend", None)
        return self._decorator(lambda model: real(*given, **options)(model))


_current: _Entries | None = None


def _redirect(owner: Any, name: str, method: Callable[..., Any]) -> None:
    real = getattr(owner, name)

    def entry(*args: Any, **options: Any) -> Any:
        if torch.compiler.is_compiling():
            return real(*args, **options)
        caller = sys._getframe(1).f_globals.get("__name__", "")
        if _current is None or (caller.partition(".")[0] == "torch" and caller not in _GO_BETWEENS):
            return real(*args, **options)
        return method(_current, real, *args, **options)

    torch._dynamo.eval_frame.skip_code(entry.__code__)
    setattr(owner, name, functools.wraps(real)(entry))


def install() -> None:
    """For good, so that a module that has kept one of these follows each later program."""
    _redirect(torch, "compile", _Entries.compile)
    _redirect(torch._dynamo, "optimize", _Entries.optimize)
    _redirect(torch._dynamo, "optimize_assert", _Entries.optimize)


@contextlib.contextmanager
def _using(entries: _Entries | None) -> Iterator[None]:
    global _current
    earlier, _current = _current, entries
    try:
        yield
    finally:
        _current = earlier


def leading_to(backend: Any, wrap: Wrap) -> ContextManager[None]:
    return _using(_Entries(backend, wrap))


def standing_down() -> ContextManager[None]:
    return _using(None)
