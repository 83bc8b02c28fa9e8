"""Runs the tests of a pytest or unittest file, and sends how each went."""

from __future__ import annotations

import ast
import functools
import importlib
import importlib.util
import inspect
import re
import sys
import traceback
import types
import unittest
from pathlib import Path
from typing import Any, Callable, Iterator

from . import failures
from .main_module import package_of
from .wire import Channel, Message

_RUNNERS = ("unittest", "pytest", "run_tests")

Report = Callable[[str, "BaseException | None"], None]


def _is_test(node: ast.stmt, used: set[str], is_named_for_tests: bool) -> bool:
    """A script's own `def test(model, loader)` is none."""
    if isinstance(node, ast.ClassDef):
        methods = [part.name for part in node.body if isinstance(part, ast.FunctionDef)]
        return any(name.startswith("test") for name in methods)
    if not isinstance(node, ast.FunctionDef) or not node.name.startswith("test"):
        return False
    return node.name not in used and (is_named_for_tests or "pytest" in used or not node.args.args)


def _names_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def take_over(tree: ast.Module, filename: str) -> bool:
    """Whether the file has tests. If so, a `__main__` block that would run them is emptied."""
    is_named = bool(re.fullmatch(r"test_.*|.*_test", Path(filename).stem))
    used = _names_in(tree)
    if not any(_is_test(node, used, is_named) for node in tree.body):
        return False
    for node in tree.body:
        is_main = isinstance(node, ast.If) and "__name__" in _names_in(node.test)
        if isinstance(node, ast.If) and is_main and _names_in(node).intersection(_RUNNERS):
            node.body = [ast.copy_location(ast.Pass(), node)]
    return True


class _PytestPlugin:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._error: BaseException | None = None
        self._is_skipped = False

    def pytest_runtest_makereport(self, call: Any) -> None:
        self._error = self._error or (call.excinfo and call.excinfo.value)

    def pytest_runtest_logreport(self, report: Any) -> None:
        self._is_skipped |= report.skipped
        if report.when == "teardown":
            if not self._is_skipped:
                self._report(report.nodeid.partition("::")[2], self._error)
            self._error, self._is_skipped = None, False

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self._report("collecting", RuntimeError(str(report.longrepr).splitlines()[-1]))


def _run_with_pytest(module: types.ModuleType, file: Path, args: list[str], report: Report) -> None:
    # Found here, the file is not imported a second time.
    sys.modules[".".join([*package_of(file)[1], file.stem])] = module
    options = ["-q", "--tb=no", "--import-mode=prepend", "-o", "addopts="]
    for plugin in ("cacheprovider", "faulthandler", "randomly"):
        options += ["-p", f"no:{plugin}"]
    importlib.import_module("pytest").main([str(file), *options, *args], [_PytestPlugin(report)])


class _UnittestResult(unittest.TestResult):
    def __init__(self, report: Report) -> None:
        super().__init__()
        self._send = report

    def _report(self, test: Any, error: Any) -> None:
        self._send("::".join(test.id().split(".")[-2:]), error and error[1])

    def addSuccess(self, test: Any) -> None:  # noqa: N802
        self._report(test, None)

    def addError(self, test: Any, err: Any) -> None:  # noqa: N802
        self._report(test, err)

    addFailure = addError  # noqa: N815

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:  # noqa: N802
        if err:
            self._report(test, err)


def _run_method(kind: type, name: str) -> None:
    instance = kind()
    setup = getattr(instance, "setup_method", lambda: None)
    setup(*[getattr(instance, name)][: len(inspect.signature(setup).parameters)])
    getattr(instance, name)()


def _plain_tests(module: types.ModuleType) -> Iterator[tuple[str, Callable[[], Any]]]:
    for name, value in list(vars(module).items()):
        if name.startswith("test") and inspect.isfunction(value):
            yield name, value
        elif name.startswith("Test") and isinstance(value, type):
            for method in dir(value) if not issubclass(value, unittest.TestCase) else ():
                if method.startswith("test"):
                    yield f"{name}::{method}", functools.partial(_run_method, value, method)


def _run_without_pytest(module: types.ModuleType, report: Report) -> None:
    """Tests that take no fixtures and import nothing from pytest need not have it installed."""
    unittest.defaultTestLoader.loadTestsFromModule(module).run(_UnittestResult(report))
    for name, test in _plain_tests(module):
        try:
            test()
        except Exception as error:
            report(name, error)
        else:
            report(name, None)


def run(module: types.ModuleType, filename: str, args: list[str], channel: Channel) -> None:
    def report(name: str, error: BaseException | None) -> None:
        message: Message = {"test": name}
        if error is not None:
            frames = traceback.walk_tb(error.__traceback__)
            lines = [line for frame, line in frames if frame.f_code.co_filename == filename]
            message["failure"] = {**failures.describe(error, filename), "line": (lines or [1])[-1]}
        channel.send(message)

    if importlib.util.find_spec("pytest"):
        _run_with_pytest(module, Path(filename), args, report)
    else:
        _run_without_pytest(module, report)
