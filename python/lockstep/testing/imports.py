"""Waits for the tests to import a module, since they may first set variables that it reads."""

from __future__ import annotations

import importlib.util
import sys
from importlib.machinery import ModuleSpec
from typing import Any, Callable


class _Waiting:
    def __init__(self, name: str, then: Callable[[], None]) -> None:
        self._name, self._then = name, then
        self._is_looking = False

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name != self._name or self._is_looking:
            return None
        self._is_looking = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._is_looking = False
        if spec is not None:
            loader: Any = spec.loader
            run = loader.exec_module

            def run_and_tell(module: Any) -> None:
                del loader.exec_module
                run(module)
                sys.meta_path.remove(self)
                self._then()

            loader.exec_module = run_and_tell
        return spec


def after_import(name: str, then: Callable[[], None]) -> None:
    if name in sys.modules:
        then()
    else:
        sys.meta_path.insert(0, _Waiting(name, then))
