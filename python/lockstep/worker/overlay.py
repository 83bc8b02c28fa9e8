"""A view made of mounts: in a namespace of its own, each private folder is under an overlay."""

from __future__ import annotations

import contextlib
import os
import re
import stat
import struct
from pathlib import Path
from typing import Iterator, Sequence

from .linux import call, is_within

_CLONE_NEWNS = 0x20000
_CLONE_NEWUSER = 0x10000000
_MS_BIND = 0x1000
_MS_REC = 0x4000
_MS_SLAVE = 0x80000
_AT_FDCWD = -100
_AT_RECURSIVE = 0x8000
_CAPABILITY_VERSION = 0x20080522
_PROBED_ATTRIBUTE = "user.lockstep"


def _mount_points() -> list[str]:
    lines = Path("/proc/self/mounts").read_bytes().splitlines()
    return [
        os.fsdecode(re.sub(rb"\\(\d{3})", lambda code: bytes([int(code[1], 8)]), line.split()[1]))
        for line in lines
    ]


def _set_read_only(path: str, is_on: bool, flags: int = 0) -> None:
    attributes = struct.pack("=4Q", is_on, not is_on, 0, 0)
    call("mount_setattr", _AT_FDCWD, path, flags, attributes, len(attributes))


def _use_capabilities(is_on: bool) -> None:
    """A user namespace gives powers over the user's own files that the program must not have."""
    if os.geteuid() != 0:
        status = Path("/proc/self/status").read_text()
        held = int(status.partition("CapPrm:")[2].split()[0], 16) & 0xFFFFFFFF
        sets = struct.pack("=6I", held if is_on else 0, held, 0, 0, 0, 0)
        call("capset", struct.pack("=Ii", _CAPABILITY_VERSION, 0), sets)


def _unshare() -> bool:
    """Whether that took a user namespace."""
    with contextlib.suppress(OSError):
        call("unshare", _CLONE_NEWNS)
        return False
    user, group = os.geteuid(), os.getegid()
    call("unshare", _CLONE_NEWUSER | _CLONE_NEWNS)
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    return True


@contextlib.contextmanager
def _pinned(path: str) -> Iterator[str]:
    """A name for the folder that outlasts a mount over it, and needs no escaping."""
    descriptor = os.open(path, os.O_PATH)
    try:
        yield f"/proc/self/fd/{descriptor}"
    finally:
        os.close(descriptor)


class Overlays:
    """Writes to `private` folders go to memory, mounted at `store`. `shared` ones stay as they are.

    The `spare` folders are private too where that is possible.
    """

    def __init__(
        self, store: str, private: Sequence[str], spare: Sequence[str], shared: Sequence[str]
    ) -> None:
        points = _mount_points()

        def can_cover(folder: str) -> bool:  # an overlay would hide what is mounted inside
            return not any(point != folder and is_within(point, folder) for point in points)

        for folder in private:
            if not can_cover(folder):
                raise OSError(f"{folder} holds another mount")
        self._store = store
        self._folders = sorted({*private, *filter(can_cover, spare)})
        self._roots = [
            folder
            for folder in self._folders
            if not any(other != folder and is_within(folder, other) for other in self._folders)
        ]
        self._shared = shared

    def create(self, most_bytes: int, is_rest_read_only: bool) -> None:
        is_unprivileged = _unshare()
        for folder in self._folders if is_unprivileged else ():
            facts = os.stat(folder)
            # The namespace knows one group, and an overlay cannot copy another's files.
            if facts.st_mode & stat.S_ISGID and facts.st_gid != os.getegid():
                raise OSError(f"{folder} belongs to another group")
        call("mount", None, "/", None, _MS_REC | _MS_SLAVE, None)
        call("mount", "tmpfs", self._store, "tmpfs", 0, f"size={most_bytes},mode=700")
        if is_unprivileged:
            try:
                os.setxattr(self._store, _PROBED_ATTRIBUTE, b"")
            except OSError:  # before Linux 6.6 only a disk can hold an overlay's marks
                call("umount", self._store)
        self._cover("userxattr" if is_unprivileged else "redirect_dir=on")
        if is_rest_read_only:
            _set_read_only("/", True, _AT_RECURSIVE)
            for folder in (*self._roots, *self._shared, self._store, "/proc"):
                _set_read_only(folder, False)
        _use_capabilities(False)

    def join(self, process: int) -> None:
        directory = os.getcwd()
        for kind in ("user", "mnt"):
            theirs = f"/proc/{process}/ns/{kind}"
            if os.path.exists(theirs) and not os.path.samefile(theirs, f"/proc/self/ns/{kind}"):
                with open(theirs, "rb") as namespace:
                    call("setns", namespace.fileno(), 0)
        os.chdir(directory)
        _use_capabilities(False)

    def branch(self) -> None:
        """Lays another set of overlays over these, for this process alone."""
        _use_capabilities(True)
        try:
            call("unshare", _CLONE_NEWNS)
            call("mount", "tmpfs", self._store, "tmpfs", 0, "mode=700")
            self._cover("userxattr")
        finally:
            _use_capabilities(False)

    def _cover(self, options: str) -> None:
        directory = os.getcwd()
        with contextlib.ExitStack() as pins:
            shared = {x: pins.enter_context(_pinned(x)) for x in (*self._shared, self._store)}
            for index, root in enumerate(self._roots):
                upper, work = (f"{shared[self._store]}/{name}{index}" for name in ("upper", "work"))
                os.mkdir(work)
                # Made ahead, since the folders on the way may be another user's.
                for folder in self._folders:
                    if is_within(folder, root):
                        os.makedirs(upper + folder[len(root) :], exist_ok=True)
                        os.chmod(upper + folder[len(root) :], os.stat(folder).st_mode | 0o700)
                with _pinned(root) as lower:
                    layers = f"lowerdir={lower},upperdir={upper},workdir={work},{options}"
                    call("mount", "overlay", root, "overlay", 0, layers)
                os.chmod(f"{work}/work", 0o700)  # so that it can be removed
            for folder, pin in sorted(shared.items()):
                call("mount", pin, folder, None, _MS_BIND | _MS_REC, None)
        os.chdir(directory)
