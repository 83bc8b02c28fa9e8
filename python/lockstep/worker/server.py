"""The warmed process. It runs no case itself: it forks a child for each, and reaps it."""

from __future__ import annotations

import contextlib
import ctypes
import faulthandler
import os
import shutil
import signal
import sys
import traceback
from pathlib import Path
from typing import Callable

from .wire import Channel, Message

Serve = Callable[[Channel], None]

_CONTROL_DESCRIPTOR = 3
_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
_SCRATCH = Path(__file__).parent.parent
_libc = ctypes.CDLL(None)


def _become_child(control: Channel, serve: Serve, channel: int, output: int) -> None:
    try:
        os.setpgid(0, 0)
        _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        control.socket.close()
        os.dup2(output, 1)
        os.dup2(output, 2)
        os.close(output)
        # Apart from the output, which may hold secrets and stays out of reports.
        faulthandler.enable(os.open(_SCRATCH / f"trace-{os.getpid()}", os.O_WRONLY | os.O_CREAT))
        # Kept open until the exit: the harness kills a child whose channel closes.
        connection = Channel(channel)
        serve(connection)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _end(pid: int, waits: bool = True) -> int:
    """Kills a child with its process group, and returns the child's wait status."""
    for kill in (os.kill, os.killpg):
        with contextlib.suppress(ProcessLookupError):
            kill(pid, signal.SIGKILL)
    return os.waitpid(pid, 0)[1] if waits else 0


def _children() -> set[int]:
    """As a subreaper, this process inherits whatever a case left running, daemons too."""
    return set(map(int, Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()))


def _end_descendants() -> None:
    while children := _children():
        for pid in children:
            _end(pid)


def _fork_on_request(control: Channel, serve: Serve, has_device: bool) -> None:
    forked: set[int] = set()
    while request := control.receive():
        for orphan in _children() - forked:  # the linker leaves one for each kernel
            os.waitpid(orphan, os.WNOHANG)
        if "end" in request:
            forked.remove(request["end"])
            # A process with a GPU context is slow to go, and no other request would be served.
            control.send(_end(request["end"], request["needs_status"] or not has_device))
            continue
        pid = os.fork()
        if pid == 0:
            _become_child(control, serve, *request["descriptors"])
        for descriptor in request["descriptors"]:
            os.close(descriptor)
        forked.add(pid)
        control.send(pid)


def _prepare(settings: Message) -> tuple[Message, Serve]:
    # Imported here, so that a missing torch is reported and not a crash.
    if "operators" in settings:
        from .operators import service

        return service.prepare(settings["operators"])
    from .session import serve
    from .startup import prepare

    return prepare(settings), lambda channel: serve(channel, settings)


def main() -> None:
    # The user's own back end may live in the working directory; it must not shadow a library.
    sys.path.append(os.getcwd())
    _libc.prctl(_PR_SET_CHILD_SUBREAPER, 1)
    control = Channel(_CONTROL_DESCRIPTOR)
    try:
        settings = control.receive() or {}
        try:
            description, serve = _prepare(settings)
            control.send(description)
        except Exception as error:
            control.send({"error": f"{type(error).__name__}: {error}"})
            return
        _fork_on_request(control, serve, settings.get("device", "cpu") != "cpu")
    finally:
        # Also after the harness was killed, when nothing else can clean up.
        try:
            _end_descendants()
            for folder in [link.resolve() for link in _SCRATCH.glob("view-*")] + [_SCRATCH]:
                shutil.rmtree(folder, ignore_errors=True)
        finally:
            os._exit(0)
