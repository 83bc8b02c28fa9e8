"""Tells a compiler's refusal from its crash, and finds the line of its message that says why."""

from __future__ import annotations

import contextlib
import re
from typing import Iterator, Sequence

# What torch.export says of programs that it does not take, whichever compiler follows.
_EXPORT_REFUSALS = (
    ("GuardOnDataDependentSymNode", ""),
    ("PendingUnbackedSymbolNotFound", ""),
    ("DataDependentOutputException", ""),
    ("DynamicOutputShapeException", ""),
    ("UnsupportedOperatorException", ""),
    ("UnsupportedFakeTensorException", ""),
    ("UncapturedHigherOrderOpError", ""),
    ("Unsupported", ""),
    ("UserError", ""),
    ("RuntimeError", r"is mutated in the forward method|\.numpy\(\) is not supported"),
    ("RuntimeError", "Cannot access data pointer|Cannot call .* on tensor with symbolic sizes"),
    ("RuntimeError", "We found a fake tensor in the exported program constant"),
    ("ValueError", "assigned during export|Attempted to use an uninitialized parameter"),
    ("TypeError", "Got unsupported ScalarType"),  # an adapter's way to its runtime is NumPy
)
# The line of a crash that says why: a tool's diagnosis, or the first that is more than a place.
_REASONS = (r"\berror: ", r"(?m)^(?!.*:\d+:?$).", "")


class CompilerError(RuntimeError):
    """A compiler failed on a program."""


class RefusalError(CompilerError):
    """A compiler declined a program, and said so."""


def _chain(error: BaseException | None) -> list[BaseException]:
    """The innermost first."""
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.insert(0, error)
        error = error.__cause__ or getattr(error, "inner_exception", None)
    return chain


def _from_line(error: BaseException, pattern: str) -> str | None:
    """The message from the first line that matches. Tools print their banners before that."""
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error)).strip()
    found = re.search(pattern, text)
    if found is None:
        return None
    start = text.rfind("\n", 0, found.start()) + 1
    return f"{type(error).__name__}: {text[start:].strip()}"


@contextlib.contextmanager
def compiler_errors(refusals: Sequence[tuple[str, str]]) -> Iterator[None]:
    """Each refusal is the name of an exception's class, and a pattern for its message."""
    try:
        yield
    except CompilerError:
        raise
    except Exception as error:
        chain = _chain(error)
        for link in chain:
            classes = [kind.__name__ for kind in type(link).__mro__]
            for name, pattern in (*refusals, *_EXPORT_REFUSALS):
                if name in classes and (reason := _from_line(link, pattern)):
                    raise RefusalError(reason) from link
        lines = (_from_line(chain[0], pattern) for pattern in _REASONS)
        reason = next(filter(None, lines))
        raise CompilerError(reason) from chain[0]
