"""Weighted draws that take turns."""

from __future__ import annotations

import collections
import random
from typing import Hashable, Sequence, TypeVar

_Item = TypeVar("_Item", bound=Hashable)


class Rota:
    """Its first draw is an ordinary weighted one. What was drawn then waits for the others.

    A campaign has time for each operator and dtype only once or twice, and chance alone would leave
    out a third of them.
    """

    def __init__(self) -> None:
        self._waits: dict[Hashable, dict[Hashable, float]] = collections.defaultdict(dict)

    def next(
        self, among: Hashable, items: Sequence[_Item], weights: Sequence[float], draw: random.Random
    ) -> _Item:
        """Draws with the same `among` share their turns."""
        waits = self._waits[among]
        turns = [waits.get(x, 0) + draw.expovariate(weight) for x, weight in zip(items, weights)]
        first = turns.index(min(turns))
        waits[items[first]] = waits.get(items[first], 0) + 1 / weights[first]
        return items[first]
