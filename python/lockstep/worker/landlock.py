"""Has the kernel refuse writes, for this process and all that it starts. Needs no privilege."""

from __future__ import annotations

import contextlib
import os
import struct
from typing import Any, Iterable, Iterator, Sequence

from .linux import call, is_within

_WRITE_FILE = 1 << 1
_REMOVE_AND_MAKE = 0b1_1111_1111 << 4
_REFER = 1 << 13  # since version 2
_TRUNCATE = 1 << 14  # since version 3
_ASK_VERSION = 1
_PATH_BENEATH = 1
_PR_SET_NO_NEW_PRIVS = 38


def version() -> int:
    """0 without Landlock."""
    try:
        return call("landlock_create_ruleset", None, 0, _ASK_VERSION)
    except OSError:
        return 0


def all_but(folders: Sequence[str], top: str = "/") -> Iterator[str]:
    """Rules can only allow, so these are the neighbours of the way down to each folder."""
    if not any(is_within(folder, top) for folder in folders):
        yield top
    elif top not in folders:
        with contextlib.suppress(OSError), os.scandir(top) as entries:
            for entry in entries:
                if not entry.is_symlink():
                    yield from all_but(folders, entry.path)


def _truncate_by_descriptor(path: Any, length: int) -> None:
    with open(path, "r+b", closefd=not isinstance(path, int)) as file:
        file.truncate(length)


def allow_writes_only_in(paths: Iterable[str]) -> None:
    known = version()
    rights = _WRITE_FILE | _REMOVE_AND_MAKE | _REFER * (known >= 2) | _TRUNCATE * (known >= 3)
    if known < 3:
        os.truncate = _truncate_by_descriptor
    rules = call("landlock_create_ruleset", struct.pack("=Q", rights), 8, 0)
    for path in paths:
        with contextlib.suppress(OSError):  # what cannot be allowed stays refused
            allowed = rights if os.path.isdir(path) else rights & (_WRITE_FILE | _TRUNCATE)
            descriptor = os.open(path, os.O_PATH)
            try:
                rule = struct.pack("=Qi", allowed, descriptor)
                call("landlock_add_rule", rules, _PATH_BENEATH, rule, 0)
            finally:
                os.close(descriptor)
    call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    call("landlock_restrict_self", rules, 0)
    os.close(rules)
