"""Sends tensors' elements, so that memory follows the live data.

A small tensor goes whole, once for each content. A large one goes as a digest and a sample, and
whole only while a budget lasts or if the harness has asked for it.
"""

from __future__ import annotations

import hashlib
import math
from typing import Any, Collection

from .wire import Channel, Message

_SMALL_BYTES = 64 << 10
_LARGE_BUDGET = 48 << 20
_SAMPLED_ELEMENTS = 1024
# A larger parameter is hashed again only if its version or its sample has changed.
_WEIGHT_BYTES = 1 << 20


def _digest(data: Any) -> str:
    return hashlib.sha1(data).hexdigest()[:20]


def _sample(data: memoryview, count: int, step: int) -> bytes:
    width = len(data) // count
    return b"".join([data[at : at + width] for at in range(0, len(data), step * width)])


def _step(count: int) -> int:
    """Prime to the number of elements, so that it favours no row or column."""
    step = count // _SAMPLED_ELEMENTS + 1
    while math.gcd(step, count) != 1:
        step += 1
    return step


class Payloads:
    def __init__(self, channel: Channel, wanted: Collection[str]) -> None:
        self._channel = channel
        self._wanted = set(wanted)
        self._sent: dict[Any, int] = {}
        self._budget = 0 if wanted else _LARGE_BUDGET
        self._weights: dict[int, tuple[Any, str]] = {}
        self.small_bytes = 0
        self.is_silent = False  # nothing is sent, and digests stand in the facts

    def forget_weights(self) -> None:
        self._weights.clear()

    def _send(self, data: Any, key: Any = None) -> Any:
        key = key or (bytes(data) if len(data) <= 64 else _digest(data))
        if self.is_silent:
            return key.hex() if isinstance(key, bytes) else key
        if key not in self._sent:
            self._sent[key] = len(self._sent)
            self.small_bytes += len(data) if len(data) <= _SMALL_BYTES else 0
            self._channel.send_bytes(data)
        return self._sent[key]

    def _weight_digest(self, weight: Any, data: memoryview, sample: bytes) -> str:
        state = (id(weight), weight._version, weight.stride(), _digest(sample))
        known = self._weights.get(weight.data_ptr())
        if known is None or known[0] != state:
            known = self._weights[weight.data_ptr()] = (state, _digest(data))
        return known[1]

    def add(
        self, facts: Message, data: memoryview, weight: Any = None, wide: memoryview | None = None
    ) -> None:
        """`wide` is sent in place of `data`, and a large one is asked for by the same digest."""
        shown = data if wide is None else wide
        if len(data) <= _SMALL_BYTES:
            facts["data"] = self._send(shown)
            return
        count = math.prod(facts["shape"])
        step = _step(count)
        sample = _sample(shown, count, step)
        is_weight = weight is not None and len(data) > _WEIGHT_BYTES and not weight.is_inference()
        digest = self._weight_digest(weight, data, sample) if is_weight else _digest(data)
        facts["summary"] = (digest, step, self._send(sample))
        if self.is_silent:
            return
        if digest not in self._sent and digest not in self._wanted:
            if is_weight or len(data) > self._budget:
                return
            self._budget -= len(data)
        facts["data"] = self._send(shown, digest)
