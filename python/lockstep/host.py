"""Runs the C++ program with forks of this process for its workers (harness/torch/host.h).

They hold the user's objects as they are, and nothing that they do comes back.
"""

from __future__ import annotations

import contextlib
import importlib
import os
import signal
import socket
import subprocess
import sys
import tempfile
import traceback
from typing import Callable, NoReturn

import torch
import torch._dynamo

from .worker import detaching, entries, forks
from .worker.wire import Channel, Message

_CONTROL_DESCRIPTOR = 3


def _differentiate() -> None:
    with torch.inference_mode(False), torch.enable_grad():
        torch.ones(1, device="cpu", requires_grad=True).sum().backward()


def can_fork() -> bool:
    """No fork can use a GPU, or differentiate once autograd has started threads for one."""
    if torch.cuda.device_count():
        return False
    _differentiate()  # later, after tracing has faked a GPU, this would start them
    pid = forks.fork()
    if pid == 0:
        with contextlib.suppress(BaseException):
            _differentiate()
            os._exit(0)
        os._exit(1)
    return os.waitpid(pid, 0)[1] == 0


def _become_server(request: Message, ready: Channel, prepare: Callable[[], None]) -> NoReturn:
    try:
        os.setpgid(0, 0)
        signal.set_wakeup_fd(-1)
        control, output = request["descriptors"]
        detaching.detach([control, output, ready.socket.fileno()])
        ready.send({})
        os.dup2(output, 1)
        os.dup2(output, 2)
        os.dup2(control, _CONTROL_DESCRIPTOR)
        os.environ.update(entry.split("=", 1) for entry in request["environment"])
        torch._dynamo.reset()  # what was compiled here is no part of the check
        sys.path.insert(0, request["scratch"])
        importlib.import_module("lockstep_worker.hosting").is_hosted = True  # type: ignore[attr-defined]
        prepare()
        with entries.standing_down():  # those of `pytest --lockstep`
            importlib.import_module("lockstep_worker.server").main()
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _start_server(request: Message, prepare: Callable[[], None]) -> int:
    ours, theirs = (Channel(end.detach()) for end in socket.socketpair())
    detaching.before_fork()
    pid = forks.fork()
    if pid == 0:
        _become_server(request, theirs, prepare)
    theirs.socket.close()
    for descriptor in request["descriptors"]:
        os.close(descriptor)
    with ours.socket:
        ours.receive()
    return pid


def run(command: list[str], prepare: Callable[[], None]) -> subprocess.CompletedProcess[str]:
    """`prepare` is called in each fork."""
    ours, theirs = socket.socketpair()
    channel = Channel(ours.detach())
    servers = []
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        with theirs:
            program = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                pass_fds=[theirs.fileno()],
                env={**os.environ, "LOCKSTEP_HOST_DESCRIPTOR": str(theirs.fileno())},
            )
        try:
            while request := channel.receive():
                servers.append(_start_server(request, prepare))
                channel.send(servers[-1])
        except BaseException:
            program.terminate()
            raise
        finally:
            channel.socket.close()
            program.wait()
            for pid in servers:
                os.waitpid(pid, 0)
        output.seek(0)
        errors.seek(0)
        return subprocess.CompletedProcess(
            command, program.returncode, output.read(), errors.read()
        )
