"""Copies of a running program's process, in which something can be tried without a trace."""

from __future__ import annotations

import contextlib
import ctypes
import gc
import os
import random
import signal
import socket
import warnings
import weakref
from pathlib import Path
from typing import Callable

from . import detaching, hosting, view
from .wire import Channel, Message

_MADV_COLLAPSE = 25


def use_huge_pages() -> None:
    """Fewer page tables to copy make a fork four times cheaper. Old kernels just refuse."""
    for line in Path("/proc/self/maps").read_text().splitlines():
        span, permissions, _, _, inode, *_ = line.split()
        start, end = (int(address, 16) for address in span.split("-"))
        if permissions == "rw-p" and inode == "0":
            size = ctypes.c_size_t(end - start)
            ctypes.CDLL(None).madvise(ctypes.c_void_p(start), size, _MADV_COLLAPSE)


def stop_clock() -> None:
    """In a fork, before it writes to the harness: half a message would spoil the channel."""
    signal.setitimer(signal.ITIMER_REAL, 0)


def fork() -> int:
    if hosting.is_hosted:
        detaching.before_fork()
    state = random.getstate()  # which a fork seeds anew
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of forking beside threads; a twin that hangs is given up
        pid = os.fork()
    if pid == 0:
        random.setstate(state)
    return pid


def _end(pid: int, parent: int, channel: Channel) -> None:
    if os.getpid() == parent:
        channel.socket.close()
        with contextlib.suppress(OSError):
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


class Parked:
    """A copy of this process as it is now. Each request is served by a fork of that."""

    def __init__(self, harness: Channel, serve: Callable[[Message], None], timeout: float) -> None:
        ours, theirs = (Channel(end.detach()) for end in socket.socketpair())
        pid = fork()
        if pid == 0:
            try:
                gc.disable()  # the program's finalizers are not to run twice
                ours.socket.close()
                if hosting.is_hosted:
                    detaching.detach([harness.socket.fileno(), theirs.socket.fileno()])
                    theirs.send({})
                self._wait(theirs, serve, timeout)
            finally:
                os._exit(0)
        theirs.socket.close()
        self._channel = ours
        self.close = weakref.finalize(self, _end, pid, os.getpid(), ours)
        if hosting.is_hosted:
            ours.receive()

    @staticmethod
    def _wait(channel: Channel, serve: Callable[[Message], None], timeout: float) -> None:
        for descriptor in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        while request := channel.receive():
            pid = fork()
            if pid == 0:
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                signal.setitimer(signal.ITIMER_REAL, timeout)
                view.branch()
                serve(request)
                os._exit(0)
            os.waitpid(pid, 0)
            channel.send({"done": True})

    def ask(self, request: Message) -> None:
        with contextlib.suppress(OSError):
            self._channel.send(request)
            self._channel.receive()
