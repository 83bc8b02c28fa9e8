"""Cuts the ties that a fork keeps to a user's process, so that it cannot disturb that."""

from __future__ import annotations

import contextlib
import ctypes
import fcntl
import logging
import mmap
import os
import stat
import sys
from pathlib import Path
from typing import Any, Collection

import torch

_MREMAP_ONTO = 3  # MREMAP_MAYMOVE | MREMAP_FIXED
_OMP_PAUSE_SOFT = 1
_openmp = ctypes.CDLL(torch._C.__file__)  # whichever PyTorch is linked to
_pause_openmp = getattr(_openmp, "omp_pause_resource_all", None)
# LLVM's and Intel's start afresh in a fork by themselves.
_is_openmp_fork_safe = hasattr(_openmp, "__kmpc_fork_call")


def before_fork() -> None:
    """GNU's OpenMP would wait, in the fork, for threads that are not there."""
    if _pause_openmp and not _is_openmp_fork_safe:
        _pause_openmp(_OMP_PAUSE_SOFT)


def _copy_shared_memory() -> None:
    libc = ctypes.CDLL(None)
    libc.mmap.restype = ctypes.c_void_p
    lines = Path("/proc/self/maps").read_bytes().splitlines()
    for line in (line for line in lines if b" rw-s " in line):
        start, end = (int(address, 16) for address in line.split()[0].split(b"-"))
        size, access = ctypes.c_size_t(end - start), mmap.PROT_READ | mmap.PROT_WRITE
        copy = libc.mmap(None, size, access, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS, -1, None)
        ctypes.memmove(copy, start, end - start)
        libc.mremap(ctypes.c_void_p(copy), size, size, _MREMAP_ONTO, ctypes.c_void_p(start))


def detach_files(kept: Collection[int]) -> None:
    """A file that is being read is opened again at the same place. All else leads nowhere."""
    for descriptor in set(map(int, os.listdir("/proc/self/fd"))) - set(kept):
        with contextlib.suppress(OSError):  # the listing's own is closed again
            is_read = fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE != os.O_WRONLY
            if is_read and stat.S_ISREG(os.fstat(descriptor).st_mode) and descriptor > 2:
                own = os.open(f"/proc/self/fd/{descriptor}", os.O_RDONLY)
                os.lseek(own, os.lseek(descriptor, 0, os.SEEK_CUR), os.SEEK_SET)
            else:
                own = os.open(os.devnull, os.O_RDWR)
            os.dup2(own, descriptor, inheritable=os.get_inheritable(descriptor))
            os.close(own)


def detach(kept: Collection[int]) -> None:
    """In the fork, while the parent waits."""
    _copy_shared_memory()
    detach_files(kept)
    # A notebook's streams would find their way back to it.
    streams = (sys.stdout, sys.stderr)
    sys.stdout, sys.stderr = (open(n, "w", buffering=1, closefd=False) for n in (1, 2))  # noqa: SIM115
    for logger in (logging.root, *logging.root.manager.loggerDict.values()):
        for handler in getattr(logger, "handlers", ()):
            if vars(handler).get("stream") in streams:
                handler.stream = sys.stderr
    if not (_pause_openmp or _is_openmp_fork_safe):
        torch.set_num_threads(1)
    inductor: Any = sys.modules.get("torch._inductor.config")
    if inductor:
        inductor.compile_threads = 1  # its pools are the parent's
