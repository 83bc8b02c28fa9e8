"""Runs one program a top-level statement at a time, with snapshots between."""

from __future__ import annotations
import __future__

import ast
import contextlib
import os
import types
from typing import Any

from . import entries, failures, hosting, main_module, test_files, variations
from .adapters.stages import intercepted
from .calls import Calls, Evidence, Recording
from .compiler import Compiler, apply_setting
from .kernels import Turn
from .locating import coverage
from .locating.session import GraphSession
from .observer import Observer
from .shadow import Shadowing, WithinCalls
from .tensors import TooLargeError
from .twins import Twins
from .wire import Channel, Message, speaking
from .wrappers import Wrappers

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


def _mode_of(request: Message) -> WithinCalls | None:
    if request["widening"]:
        return Shadowing(everywhere=request["widening"] == "everything")
    return variations.Nudging(request["nudge"]) if request["nudge"] else None


class _Run:
    def __init__(self, request: Message, settings: Message, channel: Channel, name: str) -> None:
        self._request = request
        self._channel = channel
        self._filename = name
        self._tree = ast.parse(request["source"], name)
        self._has_tests = request["is_script"] and test_files.take_over(self._tree, name)
        flags = _future_flags(self._tree)
        # Some syntax errors, such as a stray `return`, appear only on compiling.
        self._statements = [
            (node, compile(ast.Module([node], []), name, "exec", flags, True))
            for node in self._tree.body or [ast.Pass(lineno=1, col_offset=0)]
        ]
        self._device = settings["device"]
        self._mode = _mode_of(request)
        self._compiler = Compiler(settings, request["stage"], request["keep_graphs"])
        self._wrappers = Wrappers(request["is_varied"], self._compiler.exporter)
        shadows = self._mode if isinstance(self._mode, Shadowing) else None
        self._observer = Observer(channel, self._wrappers, name, request["wanted"], shadows)
        self._calls = Calls(self._wrappers, self._compiler, self._evidence(), self._mode, name)

    def _evidence(self) -> Evidence:
        if self._request["first_checked_call"]:
            return Twins(self._channel, self._wrappers, self._request, self._filename)
        return Recording(self._observer) if self._request["records_calls"] else Evidence()

    def _backend(self) -> Any:
        if not self._request["graph_level"]:
            return self._compiler.backend
        session = GraphSession(self._channel, self._wrappers, self._request, self._filename)
        session.current_call = lambda: (self._calls.sites.calls, self._calls.sites.last_module())
        if exporter := self._compiler.exporter:
            exporter.adapter = intercepted(exporter.adapter, session.intercept)
            return ""
        return session.around(self._compiler.backend)

    def run(self) -> Message:
        request = self._request
        turn = _turn_of(request, self._channel)
        lines: list[str] = []
        with contextlib.ExitStack() as changes:
            changes.enter_context(self._compiler.installed(not request["confirming"], turn))
            changes.enter_context(entries.leading_to(self._backend(), self._wrappers.wrap))
            if not (self._compiler.backend or self._compiler.exporter):
                changes.enter_context(hosting.eagerly())
            if request["wraps"]:
                changes.enter_context(self._wrappers.installed())
                changes.enter_context(self._calls.installed())
            if request["is_varied"]:
                changes.enter_context(variations.varied(lambda: self._calls.sites.calls))
            module = changes.enter_context(
                main_module.fresh(request, self._tree, self._filename, self._device)
            )
            if request["traces_compiler"]:
                changes.enter_context(coverage.lines_run(lines))
            ending = {**self._to_end(module), **self._compiler.report(), **self._calls.report()}
        return {**ending, "compiler_lines": lines}

    def _begin(self, index: int, lines: list[int]) -> None:
        self._channel.send({"begin": lines})
        self._calls.now = {"statement": index, "lines": lines}

    def _execute(self, code: types.CodeType, variables: dict[str, Any]) -> BaseException | None:
        try:
            with self._mode or contextlib.nullcontext():
                exec(code, variables)
        except BaseException as error:
            return error
        return None

    def _to_end(self, module: types.ModuleType) -> Message:
        variables = vars(module)
        watch = self._request["watch"]
        stop = min(watch["last"], len(self._statements) - 1)
        ending: Message = {"ending": "completed"}
        for index, (statement, code) in enumerate(self._statements[: stop + 1]):
            self._begin(index, [statement.lineno, statement.end_lineno or statement.lineno])
            error = self._execute(code, variables)
            has_ended = error is not None
            if error is not None and not (isinstance(error, SystemExit) and not error.code):
                ending = {"ending": "raised", "failure": failures.describe(error, self._filename)}
            del error  # its traceback holds the program's frames
            if has_ended or _is_watched(watch, index, statement, stop):
                self._observer.statement(variables, self._calls.now, has_ended or index == stop)
            if has_ended:
                break
        if watch["last"] < len(self._statements):
            return ending
        if self._request["is_script"] and ending["ending"] == "completed":
            self._begin(len(self._statements), self._calls.now["lines"])
            with self._mode or contextlib.nullcontext():
                if self._has_tests and not has_ended:
                    test_files.run(module, self._filename, self._request["args"], self._channel)
                main_module.finish()
        ending["expects"] = [failures.evaluate(line, variables) for line in self._request["expect"]]
        return ending


def _turn_of(request: Message, channel: Channel) -> Turn | None:
    def give_way() -> None:
        with speaking:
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
    if request["is_script"]:
        filename = os.path.abspath(request["file"])
    try:
        run = _Run(request, settings, channel, filename)
    except (SyntaxError, RecursionError, MemoryError) as error:
        failure = {"line": getattr(error, "lineno", None) or 1}
        return {
            "ending": "syntax_error",
            "failure": {**failure, "message": getattr(error, "msg", "nested too deeply")},
        }
    try:
        return run.run()
    except TooLargeError as error:
        return {"ending": "unsupported", "failure": {"message": str(error)}}
