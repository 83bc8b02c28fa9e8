"""Makes the `__main__` module that a program runs in, as Python would."""

from __future__ import annotations

import ast
import atexit
import contextlib
import linecache
import random
import sys
import threading
import types
from pathlib import Path
from typing import Iterator

import torch

from . import hosting
from .wire import Message


def package_of(file: Path, least_depth: int = 0) -> tuple[Path, list[str]]:
    """The folder from which a file is imported, and the packages on the way."""
    root = file.parent
    names: list[str] = []
    while root.name and (len(names) < least_depth or (root / "__init__.py").exists()):
        names.insert(0, root.name)
        root = root.parent
    return root, names


def _place_script(module: types.ModuleType, tree: ast.Module, file: Path) -> None:
    """One with relative imports is run as `python -m` would run it."""
    levels = [node.level for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    if any(levels):
        root, names = package_of(file, max(levels))
        module.__package__ = ".".join(names)
        sys.path.insert(0, str(root))
    else:
        sys.path.insert(0, str(file.resolve().parent))
        sys.path.append(str(package_of(file)[0]))


def _seed(seed: int, device: str) -> None:
    random.seed(seed)
    # torch.manual_seed formats a traceback for each kind of device that has not started.
    has_devices = device != "cpu" or torch.version.cuda
    (torch if has_devices else torch.default_generator).manual_seed(seed)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(seed)


@contextlib.contextmanager
def fresh(
    request: Message, tree: ast.Module, filename: str, device: str
) -> Iterator[types.ModuleType]:
    name = "__checked__" if hosting.is_hosted else "__main__"  # a host's is in use
    module = sys.modules[name] = types.ModuleType(name)
    file = request["file"]
    vars(module).update(
        DEVICE=device, __file__=filename if request["is_script"] else file or filename
    )
    sys.argv = [file or filename, *request["args"]]
    if request["is_script"]:
        atexit._clear()  # those are the warm process's
        _place_script(module, tree, Path(filename))
    elif file and (folder := str(Path(file).absolute().parent)) not in sys.path:
        sys.path.append(folder)
    # Dynamo and tracebacks read the source from here.
    source = request["source"]
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    _seed(request["seed"], device)
    try:
        yield module
    finally:
        linecache.cache.pop(filename, None)


def finish() -> None:
    """What Python does after a script's last line: it waits for threads and runs exit handlers."""
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
