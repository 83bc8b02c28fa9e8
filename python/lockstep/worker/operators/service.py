"""Answers the harness (harness/campaign/operator_service.cpp), in forks of one warm process.

No target shares it: importing the databases freezes PyTorch's flags, and a sample may kill eager.
"""

from __future__ import annotations

import ast
import contextlib
import gc
import itertools
import logging
import os
import random
import resource
import signal
import warnings
from pathlib import Path
from typing import Any, Callable

import torch

from ..wire import Channel, Message
from . import cells, databases
from .data import UnfitError
from .draft import Draft
from .rehearsal import run_eagerly
from .rota import Rota
from .selection import Selection
from .workshop import Subject
from .writer import ALL_PIECES, Writer

_MOST_CPU_SECONDS = 20
_MOST_NEW_BYTES = 2 << 30


def _limit_memory() -> None:
    used = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
    _, most = resource.getrlimit(resource.RLIMIT_DATA)
    with contextlib.suppress(ValueError):  # the user's own limit is lower
        resource.setrlimit(resource.RLIMIT_DATA, (used + _MOST_NEW_BYTES, most))


def _limit_time() -> None:
    signal.setitimer(signal.ITIMER_PROF, _MOST_CPU_SECONDS)  # which ends the process


def _runs(source: str) -> bool:
    return bool(run_eagerly(source, {}))


def _those_that(passes: Callable[[Any], bool], subjects: list[Any]) -> list[Any]:
    """Asks in forks, so that one that raises, or kills eager, only fails."""
    answers = b""
    while len(answers) < len(subjects):
        reading, writing = os.pipe()
        if (child := os.fork()) == 0:
            try:
                _limit_memory()
                for subject in subjects[len(answers) :]:
                    _limit_time()
                    os.write(writing, bytes([passes(subject)]))
            finally:
                os._exit(0)
        os.close(writing)
        with open(reading, "rb") as pipe:
            answers += pipe.read() + b"\0"
        os.waitpid(child, 0)
    return [subject for subject, answer in zip(subjects, answers) if answer]


def _last_before_call(bundle: str) -> int:
    """A snapshot after each of its many inputs would cost more than the compile."""
    return len(ast.parse(bundle.rpartition("\nresults = ")[0]).body) - 1


def _parts(bodies: list[Draft]) -> list[Message]:
    """Each body as a program, with the variables that are its own in the bundle."""
    places = itertools.count()
    return [
        {
            "program": body.text(),
            "features": sorted(set(body.features)),
            "paths": [
                *body.inputs,
                *body.layers,
                *(f"results[{next(places)}]" for _ in body.results),
            ],
        }
        for body in bodies
    ]


class Service:
    def __init__(self, settings: Message) -> None:
        torch.set_num_threads(1)
        warnings.simplefilter("ignore")
        logging.disable()  # every draft that is taken back would be logged
        subjects: list[Subject] = [*databases.operators(), *databases.layers()]
        self._seed = settings["seed"]
        self._rota = Rota()
        self._selection = Selection(settings, subjects, ALL_PIECES)
        exec(settings["wrap"], {})  # imported once, and a wrong name is told at once
        if settings["wrap"]:
            writer = Writer(self._selection, random.Random(0))
            self._selection.subjects = _those_that(writer.supports, self._selection.subjects)
        listed = {piece.name: piece.description for piece in ALL_PIECES}
        self.description = {
            "features": [*listed.items(), *{x.name: "" for x in subjects}.items()],
            "dtypes": cells.dtypes_of(subjects),
        }

    def answer(self, request: Message) -> Message:
        if "rehearse" in request:
            # In a fork, since a scenario may leave hooks or a grad mode behind.
            return {"runs": bool(_those_that(_runs, [request["rehearse"]]))}
        if "cell" in request:
            return cells.programs(self._selection, self._seed, request)
        self._selection.shares = request["shares"]
        self._selection.familiar = set(request["familiar"])
        if not request["is_steered"]:
            self._rota = Rota()
        draw = random.Random(f"{self._seed} {request['index']} {request['attempt']}")
        try:
            if not self._selection.subjects:
                raise UnfitError
            writer = Writer(self._selection, draw, request["avoided"], self._rota)
            draft = writer.program()
        except UnfitError:
            return {}
        text = draft.text()
        return {
            "program": text,
            "features": sorted(set(draft.features)),
            "config": list(draft.config.items()),
            "ranks": draft.ranks,
            "first_watched": _last_before_call(text) if writer.bodies else 0,
            "parts": _parts(writer.bodies),
        }

    def serve(self, channel: Channel) -> None:
        _limit_memory()
        while request := channel.receive():
            _limit_time()
            channel.send(self.answer(request))


def prepare(settings: Message) -> tuple[Message, Callable[[Channel], None]]:
    service = Service(settings)
    gc.collect()
    gc.freeze()
    return service.description, service.serve
