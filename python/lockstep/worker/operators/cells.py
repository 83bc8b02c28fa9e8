"""The programs behind one cell of a scoreboard: calls of one operator in one dtype."""

from __future__ import annotations

import itertools
import random

import torch

from ..wire import Message
from . import variations
from .databases import Operator
from .draft import Draft
from .selection import Selection
from .workshop import Subject
from .writer import Writer, bundled

_PIECES = {piece.name.partition(".")[2]: piece for piece in variations.PIECES}
# For each sample in turn. None changes an operand's dtype, or the operator.
_VARIATIONS = ((), ("size", "boundary"), ("not_finite", "limit"), ("argument", "layout"))


def _name_of(subject: Subject) -> str:
    return subject.name.partition(".")[2]


def dtypes_of(subjects: list[Subject]) -> dict[str, list[str]]:
    """The database's variants of an operator share its name, and so its cells."""
    dtypes: dict[str, set[str]] = {}
    for subject in subjects:
        if isinstance(subject, Operator):
            names = (str(dtype).partition(".")[2] for dtype in subject.dtypes)
            dtypes.setdefault(_name_of(subject), set()).update(names)
    return {name: sorted(supported) for name, supported in dtypes.items()}


def _text_of(draft: Draft) -> str:
    whole = draft.copy()
    whole.options = "fullgraph=True"  # or an operator that is left to eager would conform
    return whole.text()


def programs(selection: Selection, seed: int, request: Message) -> Message:
    name, dtype = request["cell"], getattr(torch, request["dtype"])
    draw = random.Random(f"{seed} {name} {dtype} {request['attempt']}")
    writer = Writer(selection, draw)
    variants = [
        x
        for x in selection.subjects
        if isinstance(x, Operator) and _name_of(x) == name and dtype in x.dtypes
    ]
    draw.shuffle(variants)
    plans = zip(range(request["samples"]), itertools.cycle(variants), itertools.cycle(_VARIATIONS))
    apart: list[str] = []
    bundle = None
    for _, variant, names in plans:
        body = writer.varied(variant, dtype, [_PIECES[x] for x in names])
        if body and (larger := bundled(bundle, body)):
            bundle = larger
            apart.append(_text_of(body))
    return {"apart": apart, "together": _text_of(bundle) if bundle else ""}
