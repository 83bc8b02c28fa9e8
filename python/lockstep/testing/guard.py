"""Gives up on an eager call that is about to do, a second time, something outside its process."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
import threading
from typing import Any, Iterator
from unittest import mock

_OUTSIDE = frozenset(
    "os.remove os.rename os.rmdir os.mkdir os.link os.symlink os.truncate os.chmod"  # noqa: SIM905
    " os.kill os.system os.posix_spawn subprocess.Popen socket.connect socket.sendto"
    " sqlite3.connect".split()
)


def _reaches_outside(event: str, details: tuple[Any, ...]) -> bool:
    if event == "open":
        return bool(details[2] & (os.O_WRONLY | os.O_RDWR)) and details[0] != os.devnull
    return event in _OUTSIDE and not (event == "os.mkdir" and os.path.isdir(details[0]))


class _GivenUp(BaseException):
    pass


class _Guard(threading.local):
    """Python's audit hooks cannot be taken off again, so there is one."""

    is_on = False

    def __call__(self, event: str, details: tuple[Any, ...]) -> None:
        if self.is_on and _reaches_outside(event, details):
            raise _GivenUp

    @contextlib.contextmanager
    def giving_up(self) -> Iterator[None]:
        _hook_once()
        self.is_on = True
        try:
            with mock.patch.object(sys, "dont_write_bytecode", True), contextlib.suppress(_GivenUp):
                yield
        finally:
            self.is_on = False


_guard = _Guard()
_hook_once = functools.lru_cache(maxsize=None)(lambda: sys.addaudithook(_guard))
giving_up = _guard.giving_up
