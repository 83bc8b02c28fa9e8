"""Puts exceptions and false `expect` lines into words."""

from __future__ import annotations

import ast
import os
import traceback
from typing import Any

from .adapters.errors import CompilerError, RefusalError
from .wire import Message

WORKER_FOLDER = os.path.dirname(__file__)
_MOST_CHARACTERS = 4000
_INNER_FRAMES = 6
_CHECKS = ("AssertionError", "SystemExit", "Failed")  # the last is pytest's
_COMPILER_FOLDERS = ("/torch/_dynamo/", "/torch/_inductor/", "/torch/_functorch/")


def _text(error: BaseException) -> str:
    try:
        return str(error)[:_MOST_CHARACTERS]
    except Exception:
        return "<unprintable>"


def _innermost(error: BaseException) -> BaseException:
    """Dynamo and Inductor wrap what really went wrong."""
    inner = getattr(error, "__dict__", {}).get("inner_exception")
    return _innermost(inner) if isinstance(inner, BaseException) and inner is not error else error


def _trace(error: BaseException, filename: str) -> str:
    """The program's own frames, and the last few of the library's."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    frames = [frame for frame in frames if not frame.filename.startswith(WORKER_FOLDER)]
    kept = [frame for frame in frames[:-_INNER_FRAMES] if frame.filename == filename][:8]
    kept += frames[-_INNER_FRAMES:]
    for frame in kept:
        own = frame.filename == filename
        frame.line  # noqa: B018  (read from the file before its name is shortened)
        frame.filename = "program" if own else frame.filename.rpartition("site-packages/")[2]
    return "".join(traceback.format_list(kept)) + f"{type(error).__name__}: {_text(error)}"


def _cause(error: BaseException, inner: BaseException, filename: str) -> str:
    """The innermost exception. One without words, as from a bare assert, is told by its place."""
    words = _text(inner).partition("\nfrom user code:")[0].strip()
    frames = traceback.extract_tb(inner.__traceback__)
    if not words and frames and frames[-1].filename != filename:
        words = f"in {frames[-1].name}: {frames[-1].line}"
    elif inner is error:
        return ""
    return f"{type(inner).__name__}: {words}"


def _is_own_check(error: BaseException, filename: str) -> bool:
    """Dynamo's `eval_frame` only stands between the program and its own code."""
    if error.__traceback__ is None:
        return False
    *outer, last = traceback.extract_tb(error.__traceback__)
    files = [frame.filename for frame in outer if not frame.filename.endswith("/eval_frame.py")]
    if any(folder in file for file in [*files, last.filename] for folder in _COMPILER_FOLDERS):
        return False
    is_raised_on_purpose = last.filename == filename and (last.line or "").startswith("raise ")
    return is_raised_on_purpose or type(error).__name__ in _CHECKS


def describe(error: BaseException, filename: str) -> Message:
    inner = _innermost(error)
    if is_of_compiler := isinstance(error, CompilerError):
        inner = error.__cause__ or error
    return {
        "type": type(error).__name__,
        "bases": [base.__name__ for base in type(error).__mro__[1:]],
        "message": _text(error),
        "cause": _text(error) if is_of_compiler else _cause(error, inner, filename),
        "trace": _trace(inner if inner.__traceback__ else error, filename),
        "refusal": isinstance(error, RefusalError),
        "is_own_check": _is_own_check(error, filename),
    }


def _value(node: ast.expr, variables: dict[str, Any]) -> Any:
    return eval(compile(ast.Expression(node), "expect", "eval"), variables)


def _why_false(node: ast.expr, source: str, variables: dict[str, Any]) -> str:
    if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
        culprit = next(
            (part for part in node.values if not _value(part, variables)), node.values[0]
        )
        return _why_false(culprit, source, variables)
    if isinstance(node, ast.Compare):
        operand = node.comparators[0] if isinstance(node.left, ast.Constant) else node.left
        shown = " ".join(repr(_value(operand, variables)).split())[:200]
        return f"{ast.get_source_segment(source, operand)} is {shown}"
    return "it is false"


def evaluate(line: str, variables: dict[str, Any]) -> tuple[bool, str]:
    """Whether an `expect` line holds, and if not, what was there instead."""
    source = f"({line}\n)"
    try:
        node = ast.parse(source, "expect", "eval").body
        return (
            (True, "") if _value(node, variables) else (False, _why_false(node, source, variables))
        )
    except Exception as error:
        return False, f"raises {type(error).__name__}: {_text(error)[:200]}"
