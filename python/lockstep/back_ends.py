"""Makes a `--target` of what a user would give to `torch.compile`."""

from __future__ import annotations

import contextlib
import copy
import functools
import pkgutil
import re
import sys
import types
from pathlib import Path
from typing import Any

import cloudpickle
import torch
import torch._inductor.config

from .report import LockstepError
from .worker import adapters, compiler, entries

_MODULE = "given"


@functools.lru_cache(maxsize=None)
def _warm(backend: str) -> None:
    """What a first compile sets up would be lost with each fork. A product builds no kernel."""
    counters = torch._dynamo.utils.counters
    counted = copy.deepcopy(counters)
    with contextlib.ExitStack() as quietly:
        quietly.enter_context(contextlib.suppress(Exception))  # the check will say what is broken
        quietly.enter_context(entries.standing_down())
        quietly.enter_context(torch._inductor.config.patch(compile_threads=1))
        x = torch.ones(2, 2, requires_grad=True)
        torch.compile(lambda x: x @ x, backend=backend)(x).backward(torch.ones(2, 2))
    counters.clear()
    counters.update(counted)


class Given:
    def __init__(self, backend: Any) -> None:
        self._backend = backend
        self._name = ""
        if isinstance(backend, str):
            is_target = backend.startswith("torch:") or adapters.is_adapter(backend)
            self.target = backend if is_target else f"torch:{backend}"
        elif callable(backend):
            self._name = re.sub(r"\W", "", getattr(backend, "__name__", type(backend).__name__))
            self.target = f"torch:{_MODULE}:{self._name}"
        else:
            raise LockstepError(f"a back end is a name or a function, not {backend!r}")

    def resolve(self) -> Any:
        """For `torch.compile` in this process."""
        if adapters.is_adapter(self.target):
            raise LockstepError(
                f"{self.target} is no back end of torch.compile, and tests would not run on it as "
                f"they do; try `lockstep run FILE --target {self.target}`"
            )
        name = self.target.partition(":")[2]
        try:
            compiler.prepare({"backend": name, "adapter": "", "stand_in": ""})
        except Exception as error:
            raise LockstepError(f"cannot use the back end {name}: {error}") from None
        return pkgutil.resolve_name(name) if ":" in name else name

    def warm(self) -> None:
        if not adapters.is_adapter(self.target):
            _warm("inductor" if self.target == "torch:inductor" else "aot_eager")

    def hold(self) -> None:
        """In a fork, for the worker to import."""
        if self._name:
            module = sys.modules[_MODULE] = types.ModuleType(_MODULE)
            setattr(module, self._name, self._backend)

    def save(self, folder: Path) -> None:
        """For another process to import."""
        if not self._name:
            return
        try:
            data = cloudpickle.dumps(self._backend)
        except Exception as error:
            raise LockstepError(f"the back end cannot be copied to a file: {error}") from None
        text = f"import pickle\nglobals()[{self._name!r}] = pickle.loads({data!r})\n"
        (folder / f"{_MODULE}.py").write_text(text, encoding="utf-8")
