"""The system calls that Python does not wrap."""

from __future__ import annotations

import ctypes
import os

_libc = ctypes.CDLL(None, use_errno=True)
# Too new for some C libraries. The numbers are the same on every architecture.
_NUMBERS = {
    "mount_setattr": 442,
    "landlock_create_ruleset": 444,
    "landlock_add_rule": 445,
    "landlock_restrict_self": 446,
}


def call(name: str, *arguments: int | str | bytes | None) -> int:
    """Raises OSError. A structure is given as its bytes."""
    values = [
        ctypes.c_long(x) if isinstance(x, int) else os.fsencode(x) if isinstance(x, str) else x
        for x in arguments
    ]
    if name in _NUMBERS:
        result = _libc.syscall(ctypes.c_long(_NUMBERS[name]), *values)
    else:
        result = getattr(_libc, name)(*values)
    if result < 0:
        raise OSError(f"{name}: {os.strerror(ctypes.get_errno())}")
    return int(result)


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")
