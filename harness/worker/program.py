"""Runs one program a top-level statement at a time, with snapshots between."""

from __future__ import annotations
import __future__

import ast
import contextlib
import linecache
import os
import random
import sys
import types
from typing import Any

import torch

from . import failures, float64
from .compiler import Compiler, apply_setting
from .kernels import Turn
from .observer import Observer
from .tensors import TooLargeError
from .wire import Channel, Message

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


def _is_watched(watch: Message, index: int, statement: ast.stmt, stop: int) -> bool:
    """The twin of `core::Watch::selects`."""
    if index == stop or index < watch["first"]:
        return index == stop
    stride = watch["step"] or (stop - watch["first"]) // watch["most"] + 1
    if stride > 1:
        return bool((index - watch["first"]) % stride == 0)
    return not isinstance(statement, _DEFINITIONS)


def _future_flags(tree: ast.Module) -> int:
    """Statements are compiled one by one, so each must be told of the module's `__future__`."""
    postpones_annotations = any(
        alias.name == "annotations"
        for node in tree.body
        if isinstance(node, ast.ImportFrom) and node.module == "__future__"
        for alias in node.names
    )
    return __future__.annotations.compiler_flag if postpones_annotations else 0


def _new_main_module(request: Message, filename: str, device: str) -> dict[str, Any]:
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(module).update(DEVICE=device, __file__=request["file"] or filename)
    sys.argv = [module.__file__ or filename]
    folder = os.path.dirname(os.path.abspath(request["file"]))
    if request["file"] and folder not in sys.path:
        sys.path.append(folder)
    # Dynamo and tracebacks read the source from here.
    source = request["source"]
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    random.seed(request["seed"])
    # torch.manual_seed formats a traceback for each kind of device that has not started.
    has_devices = device != "cpu" or torch.version.cuda
    (torch if has_devices else torch.default_generator).manual_seed(request["seed"])
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(request["seed"])
    return vars(module)


class _Run:
    def __init__(self, request: Message, device: str, channel: Channel, filename: str) -> None:
        self._request = request
        self._channel = channel
        self._filename = filename
        self._tree = ast.parse(request["source"], filename)
        flags = _future_flags(self._tree)
        # Some syntax errors, such as a stray `return`, appear only on compiling.
        self._statements = [
            (node, compile(ast.Module([node], []), filename, "exec", flags, True))
            for node in self._tree.body or [ast.Pass(lineno=1, col_offset=0)]
        ]
        self._variables = _new_main_module(request, filename, device)
        self.path = float64.PathTracer(filename)

    def _execute(self, code: types.CodeType, widening: Any) -> BaseException | None:
        try:
            with widening, self.path if self._request["trace_path"] else contextlib.nullcontext():
                exec(code, self._variables)
        except BaseException as error:
            return error
        return None

    def to_end(self, compiler: Compiler) -> Message:
        observer = Observer(self._channel, compiler, self._filename)
        widening = float64.Widening() if self._request["widen"] else contextlib.nullcontext()
        watch = self._request["watch"]
        stop = min(watch["last"], len(self._statements) - 1)
        ending: Message = {"ending": "completed"}
        for index, (statement, code) in enumerate(self._statements[: stop + 1]):
            lines = [statement.lineno, statement.end_lineno or statement.lineno]
            self._channel.send({"begin": lines})
            error = self._execute(code, widening)
            has_ended = error is not None
            if error is not None and not (isinstance(error, SystemExit) and not error.code):
                ending = {"ending": "raised", "failure": failures.describe(error, self._filename)}
            del error  # its traceback holds the program's frames
            if has_ended or _is_watched(watch, index, statement, stop):
                observer.snapshot(self._variables, index, lines)
            if has_ended:
                break
        if watch["last"] >= len(self._statements):
            ending["expects"] = [
                failures.evaluate(line, self._variables) for line in self._request["expect"]
            ]
        return ending


def _turn_of(request: Message, channel: Channel) -> Turn | None:
    def give_way() -> None:
        channel.send({"gives_way": True})
        channel.receive()

    return None if request["job"] is None else Turn(request["job"], give_way)


def run_program(request: Message, settings: Message, channel: Channel, filename: str) -> Message:
    """Streams the snapshots and returns the closing message."""
    for name, value in request["config"]:
        try:
            apply_setting(name, value)
        except Exception as error:
            return {"ending": "misconfigured", "failure": {"message": f"{name}: {error}"}}
    try:
        run = _Run(request, settings["device"], channel, filename)
    except (SyntaxError, RecursionError, MemoryError) as error:
        failure = {"line": getattr(error, "lineno", None) or 1}
        return {
            "ending": "syntax_error",
            "failure": {**failure, "message": getattr(error, "msg", "nested too deeply")},
        }
    compiler = Compiler(settings["backend"], request["keep_graphs"])
    try:
        with compiler.installed(not request["confirming"], _turn_of(request, channel)):
            return {**run.to_end(compiler), **compiler.report(), "path": run.path.digest}
    except TooLargeError as error:
        return {"ending": "unsupported", "failure": {"message": str(error)}}
    finally:
        linecache.cache.pop(filename, None)
