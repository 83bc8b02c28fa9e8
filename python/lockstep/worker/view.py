"""Gives a run its own view of the files: it reads the user's, and its writes are thrown away.

This guards against accidents, such as an edit that changes a path. It is no jail for hostile code.
"""

from __future__ import annotations

import contextlib
import getpass
import os
import re
import stat
import sys
import tempfile
from typing import Iterable

from . import landlock, mirror
from .linux import is_within
from .overlay import Overlays
from .wire import Message

_SCRATCH = os.path.dirname(os.path.dirname(__file__))
_SECOND = 10**9
_overlays: Overlays | None = None


def _existing(folders: Iterable[str]) -> list[str]:
    return [os.path.realpath(folder) for folder in folders if os.path.isdir(folder)]


def _kernel_caches() -> list[str]:
    """Inductor keeps its built headers in the usual place even when told of another."""
    try:
        user = getpass.getuser()
    except (KeyError, OSError):
        user = f"uid_{os.getuid()}"
    name = "torchinductor_" + re.sub(r'[\\/:*?"<>|]', "_", user)
    usual = os.path.join(tempfile.gettempdir(), name)
    chosen = os.environ.setdefault("TORCHINDUCTOR_CACHE_DIR", usual)
    caches = [usual, chosen, *filter(None, [os.environ.get("TRITON_CACHE_DIR")])]
    for cache in caches:
        with contextlib.suppress(OSError):  # Inductor says so, if it needs the folder
            os.makedirs(cache, exist_ok=True)
    return caches


def _contents(folder: str) -> set[tuple[str, int]]:
    with os.scandir(folder) as entries:
        return {(entry.name, entry.inode()) for entry in entries}


class View:
    """Constructing one enters it, for good. `plan` is from `Crew::enter_view`. Raises OSError."""

    def __init__(self, plan: Message) -> None:
        self._plan = plan
        self._folder = os.path.realpath(plan["folder"])
        self._root = ""
        self._private = _existing([os.getcwd(), *plan["script_folders"]])
        self._temporary = os.path.realpath(tempfile.gettempdir())
        caches = _kernel_caches()
        if not plan["is_made"]:  # downloads last, even if the working directory is the home
            caches.append(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
        self._shared = self._apart_from_private([_SCRATCH, *caches])
        if plan["kind"] == "overlay":
            self._enter_overlays()
        else:
            self._enter_mirror()
        if plan["is_made"]:
            sys.dont_write_bytecode = True  # or an import would count as a write
        self._stamps: dict[str, tuple[int, set[tuple[str, int]] | None]] = {}
        if plan["is_reused"]:
            self._stamp(self._folder)

    def _apart_from_private(self, folders: Iterable[str]) -> list[str]:
        return [
            folder
            for folder in sorted(set(_existing(folders)))
            if os.access(folder, os.W_OK)
            and not any(is_within(private, folder) for private in (*self._private, self._temporary))
        ]

    def _enter_overlays(self) -> None:
        global _overlays
        plan = self._plan
        private = [*self._private, self._temporary]
        spare = []
        if plan["is_made"]:  # libraries and back ends count on writing to these
            private += _existing(["/dev/shm"])
            spare = _existing([os.path.expanduser("~"), "/tmp"])
        _overlays = Overlays(self._folder, private, spare, self._shared)
        if plan["first_rank"]:
            _overlays.join(plan["first_rank"])
        else:
            _overlays.create(plan["most_bytes"], is_rest_read_only=plan["is_made"])

    def _enter_mirror(self) -> None:
        plan = self._plan
        has_landlock = landlock.version() > 0
        if plan["must_protect"] and not has_landlock:
            raise OSError("no Landlock")
        self._root, temporary = f"{self._folder}/root", f"{self._folder}/tmp"
        if not plan["first_rank"]:
            os.mkdir(temporary)
            mirror.build(self._root, self._private, self._shared, plan["source"])
        os.chdir(self._root + os.getcwd())
        os.environ["PWD"] = os.getcwd()
        os.environ["TMPDIR"] = tempfile.tempdir = temporary
        if not has_landlock:
            return
        allowed = [self._folder, *self._shared]
        if plan["is_made"]:
            allowed += ["/proc", *landlock.all_but(self._private, "/dev")]
        else:
            allowed += ["/proc", "/dev/null", *landlock.all_but(self._private)]
        landlock.allow_writes_only_in(allowed)

    def path_of(self, file: str) -> str:
        """The name by which the program finds its own file."""
        folder, name = os.path.split(file)
        if not self._root or is_within(os.path.realpath(folder), self._root):
            return file
        return self._root + os.path.join(os.path.realpath(folder), name)

    def _stamp(self, path: str) -> None:
        facts = os.lstat(path)
        if stat.S_ISLNK(facts.st_mode) or path.startswith(
            f"{self._folder}/work"
        ):  # an overlay's own
            return
        contents = _contents(path) if stat.S_ISDIR(facts.st_mode) else None
        time = facts.st_mtime_ns
        if self._root and contents is not None and not self._plan["first_rank"]:
            time -= _SECOND  # so that a write within the clock's tick shows
            os.utime(path, ns=(time, time))
        self._stamps[path] = (time, contents)
        for name, _ in contents or ():
            self._stamp(f"{path}/{name}")

    def is_untouched(self) -> bool:
        """Whether another program could run here and find nothing of those before it."""
        try:
            return all(
                # An overlay keeps a folder's time when it copies a file into it.
                (self._root and os.lstat(path).st_mtime_ns == time)
                or (contents is not None and _contents(path) == contents)
                for path, (time, contents) in self._stamps.items()
            )
        except OSError:
            return False


def branch() -> bool:
    """In a fork of a run: keeps its writes to the private folders from the parent, if it can.

    Files that are open already stay shared. Call it before the fork starts a thread.
    """
    if _overlays is None:
        return False
    try:
        _overlays.branch()
    except OSError:
        return False
    return True
