"""A view without mounts: a tree that copies the nearest of the user's files, and links the rest."""

from __future__ import annotations

import collections
import contextlib
import itertools
import os
import re
import shutil
from dataclasses import dataclass
from typing import Sequence

from .linux import is_within


@dataclass
class _Budget:
    entries: int
    size: int

    def take(self, entries: int, size: int) -> bool:
        fits = entries <= self.entries and size <= self.size
        if fits:
            self.entries -= entries
            self.size -= size
        return fits


def _entries(folder: str, most: int | None = None) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return sorted(itertools.islice(entries, most), key=lambda entry: entry.name)


def build(root: str, private: Sequence[str], shared: Sequence[str], source: str) -> None:
    """Makes `root + path` read as `path` does, and take writes in the `private` folders.

    Every run pays for this, so little is copied besides what the program's `source` names.
    """
    words = set(re.findall(r"[\w.+-]+", source))
    for_named, for_others = _Budget(5000, 2 << 30), _Budget(100, 4 << 20)
    workplace = os.path.dirname(os.path.dirname(root))

    def copy(entry: os.DirEntry[str]) -> bool:
        is_ours = entry.name.startswith("lockstep-") and os.path.dirname(entry.path) == workplace
        if is_ours or entry.path in shared or not any(is_within(entry.path, x) for x in private):
            return False
        budget = for_named if entry.name in words else for_others
        if entry.is_file():
            if not budget.take(1, entry.stat().st_size):
                return False
            shutil.copy2(entry.path, root + entry.path)
            return True
        if not entry.is_dir() or budget.entries == 0 or os.path.ismount(entry.path):
            return False
        inside = _entries(entry.path, budget.entries)
        if not budget.take(len(inside) + 1, 0):
            return False
        os.mkdir(root + entry.path)
        waiting.append(inside)
        return True

    ways = set()
    for folder in private:
        os.makedirs(root + folder, exist_ok=True)
        while folder not in ways:
            ways.add(folder)
            folder = os.path.dirname(folder)
    waiting: collections.deque[list[os.DirEntry[str]]] = collections.deque()
    for folder in sorted(ways):
        with contextlib.suppress(PermissionError):
            waiting.append(_entries(folder))
    while waiting:
        for entry in waiting.popleft():
            if entry.path in ways:
                continue
            with contextlib.suppress(PermissionError, FileNotFoundError):
                if entry.is_symlink():
                    os.symlink(os.readlink(entry.path), root + entry.path)
                    continue
                if copy(entry):
                    continue
            os.symlink(entry.path, root + entry.path)
