"""Builds the Inductor kernels of several programs in one call of the C++ compiler.

Nearly all of a small kernel's build goes to the templates of Inductor's header, which a batch pays
for once. A program that needs a kernel queues it and gives way to the other programs of its job.
The first to get its turn back builds the queue, with the same sources and flags as Inductor would.
The libraries stay out of Inductor's cache, so a run that confirms a divergence builds its own.
"""

from __future__ import annotations

import collections
import contextlib
import inspect
import json
import os
import re
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any, Callable, Iterator, NamedTuple, Sequence
from unittest import mock

_FOLDER = Path(__file__).parent / "built"
_BATCH_SOURCE = "batch.main.cpp"
_BATCH_LIBRARY = "batch.so"
# Each kernel has the same names, and is a Python module that is found by its PyInit function.
_RENAMED_KERNEL = """
#define kernel kernel_{key}
#define PyInit_kernel PyInit_{key}
namespace {key} {{
{source}
}}
#undef kernel
#undef PyInit_kernel
"""


class Turn(NamedTuple):
    """The twin of `core::Turn`. A job runs one program at a time, so its queue needs no lock."""

    job: int
    give_way: Callable[[], None]


def _library(key: str) -> Path:
    return _FOLDER / f"{key}.so"


def _build_together(command: str, sources: dict[str, str]) -> None:
    body = "".join(_RENAMED_KERNEL.format(key=key, source=text) for key, text in sources.items())
    # Included first, outside the namespaces, the headers are skipped inside them.
    includes = dict.fromkeys(re.findall(r"^#include .*\n", body, re.MULTILINE))
    # If the batch does not compile, each program builds its own kernel and gets its own error.
    with tempfile.TemporaryDirectory(dir=_FOLDER) as folder, contextlib.suppress(RuntimeError):
        Path(folder, _BATCH_SOURCE).write_text("".join(includes) + body)
        sys.modules["torch._inductor.cpp_builder"].run_compile_cmd(command, folder)
        for key in sources:
            with contextlib.suppress(FileExistsError):  # another job needed it too
                os.link(Path(folder, _BATCH_LIBRARY), _library(key))


def _build_queue(queue: Path) -> None:
    by_command: dict[str, dict[str, str]] = collections.defaultdict(dict)
    for entry in sorted(queue.iterdir()):
        text = entry.read_text()
        entry.unlink()
        command, source = json.loads(text)
        by_command[command][entry.name] = source
    for command, sources in by_command.items():
        _build_together(command, sources)


def _await_batch(key: str, builder: Any, turn: Turn) -> None:
    target = Path(builder.get_target_file_path())
    source_file = target.with_suffix(".cpp")
    source = source_file.read_text()
    if "PyInit_kernel(" not in source:  # a C++ wrapper, or a probe
        return
    command = builder.get_command_line()
    command = command.replace(str(source_file), _BATCH_SOURCE).replace(str(target), _BATCH_LIBRARY)
    entry = _FOLDER / f"queue-{turn.job}" / key
    entry.parent.mkdir(parents=True, exist_ok=True)
    entry.write_text(json.dumps([command, source]))
    turn.give_way()
    if entry.exists():
        _build_queue(entry.parent)


@contextlib.contextmanager
def batched(turn: Turn | None) -> Iterator[None]:
    """Without a turn, a program still loads the kernels that batches have built."""
    cache: Any = sys.modules.get("torch._inductor.codecache")
    build_alone = getattr(cache, "_worker_compile_cpp", None)
    if build_alone is None or "cpp_builders" not in inspect.signature(build_alone).parameters:
        yield  # no Inductor, or one before 2.8
        return
    bindings = cache.CppPythonBindingsCodeCache
    load_alone = bindings._load_library_inner.__func__
    main_thread = threading.get_native_id()

    def build(lock_path: str, cpp_builders: Sequence[Any]) -> None:
        key = Path(lock_path).stem
        is_built = _library(key).exists() or os.path.exists(cpp_builders[0].get_target_file_path())
        # Only this thread may talk to the harness: not the program's others, nor its forks.
        may_wait = len(cpp_builders) == 1 and threading.get_native_id() == main_thread
        if turn and may_wait and not is_built:
            _await_batch(key, cpp_builders[0], turn)
        if not _library(key).exists():
            build_alone(lock_path, cpp_builders)

    def load(owner: type, path: str, key: str) -> Any:
        if not _library(key).exists():
            return load_alone(owner, path, key)
        renamed = type(owner.__name__, (owner,), {"entry_function": key})
        return load_alone(renamed, str(_library(key)), key)

    with contextlib.ExitStack() as patches:
        patches.enter_context(mock.patch.object(cache, "_worker_compile_cpp", build))
        patches.enter_context(mock.patch.object(bindings, "_load_library_inner", classmethod(load)))
        yield
