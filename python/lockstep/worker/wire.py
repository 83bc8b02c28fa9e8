"""Messages to and from the harness: a kind byte, an 8-byte length, then JSON or raw bytes."""

from __future__ import annotations

import json
import os
import socket
import struct
import threading
from typing import Any, Dict

Message = Dict[str, Any]

_HEADER = struct.Struct("=cQ")

# Any thread of a program may make a compiled call. One at a time talks to the harness, for a whole
# snapshot or exchange, and no fork is made in the middle of another thread's.
speaking = threading.RLock()
os.register_at_fork(
    before=speaking.acquire, after_in_parent=speaking.release, after_in_child=speaking.release
)


class Channel:
    def __init__(self, descriptor: int) -> None:
        self.socket = socket.socket(fileno=descriptor)
        self.socket.set_inheritable(False)

    def send(self, message: Message | int) -> None:
        # Lone surrogates are legal in Python's strings and not in JSON.
        text = json.dumps(message, ensure_ascii=False, separators=(",", ":"), check_circular=False)
        body = text.encode(errors="replace")
        with speaking:
            self.socket.sendall(_HEADER.pack(b"J", len(body)) + body)

    def send_bytes(self, data: bytes | memoryview) -> None:
        self.socket.sendall(_HEADER.pack(b"B", len(data)))
        self.socket.sendall(data)

    def receive(self) -> Message | None:
        """The next message, with any descriptors sent along; None once the harness is gone."""
        header, extras, _, _ = self.socket.recvmsg(_HEADER.size, socket.CMSG_SPACE(8))
        if not header:
            return None
        _, size = _HEADER.unpack(header)
        message: Message = json.loads(
            self.socket.recv(size, socket.MSG_WAITALL).decode(errors="replace")
        )
        for _, _, packed in extras:
            message["descriptors"] = struct.unpack("=2i", packed)
        return message
