"""`restricted.py LIMIT COMMAND...` runs a command as a more limited system would."""

import ctypes
import errno
import os
import platform
import struct
import sys
from pathlib import Path

UNSHARE = {"x86_64": 272, "aarch64": 97}[platform.machine()]
LANDLOCK_CREATE_RULESET = 444
libc = ctypes.CDLL(None)


def refuse(*system_calls):
    """With a seccomp filter, as container runtimes do."""
    load_number, jump_if_equal, give, allow, fail = 0x20, 0x15, 0x06, 0x7FFF0000, 0x50000
    steps = [(load_number, 0, 0, 0)]
    for number in system_calls:
        steps += [(jump_if_equal, 0, 1, number), (give, 0, 0, fail | errno.EPERM)]
    steps.append((give, 0, 0, allow))
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    no_new_privileges, set_seccomp, by_filter = 38, 22, 2
    assert libc.prctl(no_new_privileges, *map(ctypes.c_long, (1, 0, 0, 0))) == 0
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    assert libc.prctl(set_seccomp, ctypes.c_long(by_filter), program) == 0


def stop_being_root():
    """Root's files become those of a user without privileges, where the system allows that."""
    new_user_namespace = 0x10000000
    if os.geteuid() == 0 and libc.unshare(new_user_namespace) == 0:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text("1000 0 1")
        Path("/proc/self/gid_map").write_text("1000 0 1")


{
    "nothing": lambda: None,
    "no-privilege": stop_being_root,
    "no-namespaces": lambda: refuse(UNSHARE),
    "no-protection": lambda: refuse(UNSHARE, LANDLOCK_CREATE_RULESET),
}[sys.argv[1]]()
os.execvp(sys.argv[2], sys.argv[2:])
