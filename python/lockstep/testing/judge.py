"""The C++ program that compares and decides (harness/suite/attendance.h)."""

from __future__ import annotations

import socket
import subprocess

from ..installation import program
from ..report import LockstepError
from ..worker.wire import Channel, Message, speaking

RAISED = "the compiled call raised"  # why a call was not checked


class Judge:
    def __init__(self, options: list[str]) -> None:
        self._options = options
        self._start()

    def _start(self) -> None:
        command = [program(), "attend", *self._options]
        ours, theirs = socket.socketpair()
        self.channel = Channel(ours.detach())
        self.channel.socket.settimeout(None)  # whatever default the tests have set
        with theirs:
            # In a session of its own, Ctrl-C reaches pytest alone.
            self._process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
        self._reply()

    def _reply(self) -> Message:
        try:
            reply = self.channel.receive()
        except ConnectionError:
            reply = None
        if reply is None:
            self.channel.socket.close()
            words = self._process.communicate()[1].decode(errors="replace").strip()
            raise LockstepError(words or f"lockstep ended with status {self._process.returncode}")
        return reply

    def result_of(self, test: Message) -> Message:
        """Of all calls since the last result."""
        with speaking:
            self.channel.send({"note": test})
            return self._reply()

    def restart(self) -> None:
        self.close()
        self._start()

    def close(self) -> None:
        self.channel.socket.close()
        self._process.kill()
        self._process.communicate()
