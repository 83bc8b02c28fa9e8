"""What `--features`, `--weight` and `--wrap` leave to be drawn."""

from __future__ import annotations

from typing import Iterable

from ..wire import Message
from .workshop import Piece, Subject

_SUBJECT_FAMILIES = ("operator", "layer")


def _family(name: str) -> str:
    return name.partition(".")[0]


def _is_piece(name: str) -> bool:
    return _family(name) not in _SUBJECT_FAMILIES


class Selection:
    def __init__(self, settings: Message, subjects: list[Subject], pieces: Iterable[Piece]) -> None:
        """Raises LookupError for a name that this PyTorch lacks."""
        features: list[str] = settings["features"]
        self._weights: dict[str, float] = settings["weights"]
        self._named = {name for name in features if not name.startswith("-")}
        self._barred = {name[1:] for name in features if name.startswith("-")}
        self.wrap: list[str] = settings["wrap"].splitlines()  # these define `wrap`
        self.most_bodies: int = settings.get("most_bodies", 1)
        self.shares: dict[str, float] = {}  # by what the target has refused so far
        self.familiar: set[str] = set()  # what it has taken, if the next program keeps to that
        known = {x.name for x in subjects} | {x.name for x in pieces}
        for name in sorted({*self._named, *self._barred, *self._weights}):
            if name not in known and "." in name:
                raise LookupError(
                    f"'{name}' is no family or feature; `lockstep generate --list --python EXE` "
                    "names them"
                )
        chosen = {name for name in self._named if _family(name) in _SUBJECT_FAMILIES}
        self._is_narrowed = bool(self._named - chosen)
        self.subjects = [
            x
            for x in subjects
            if self.weight_of(x.name) > 0 and (not chosen or {x.name, _family(x.name)} & chosen)
        ]

    def offered(self) -> list[Subject]:
        return [x for x in self.subjects if x.name in self.familiar] or self.subjects

    def weight_of(self, name: str) -> float:
        if {name, _family(name)} & self._barred:
            return 0
        given = self._weights.get(name, 1) * self._weights.get(_family(name), 1)
        return (
            given if name in self._named and _is_piece(name) else given * self.shares.get(name, 1)
        )

    def names(self, piece: Piece) -> bool:
        return piece.name in self._named

    def chance_of(self, piece: Piece) -> float:
        weight = self.weight_of(piece.name)
        if self.names(piece):
            return min(weight, 1)
        if self.wrap and _family(piece.name) in ("around", "transform"):
            return 0
        if _family(piece.name) in self._named:
            return piece.chance * weight * (1 if _family(piece.name) == "variation" else 4)
        # Training and checkpoints need a backward pass, whatever else was named.
        is_left_out = self._is_narrowed and piece.name != "variation.backward"
        return 0 if is_left_out else piece.chance * weight
