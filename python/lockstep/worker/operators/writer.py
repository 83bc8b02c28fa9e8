"""Draws a program. Whatever eager rejects, or leaves without one right answer, is taken back."""

from __future__ import annotations

import functools
import random
from typing import Any, Callable, Iterable

import torch

from . import graphs, patterns, posedness, scenarios, transforms, variations
from .contracts import IllPosedError
from .data import UnfitError
from .databases import Operator
from .draft import Draft
from .rehearsal import only_traced, run_eagerly
from .rota import Rota
from .selection import Selection
from .workshop import Piece, Subject, Workshop, helpers, rehearsed_text, results_of

_MOST_DRAFTS = 200
_TRIES_PER_PIECE = 4
_MOST_BODIES_WITH_SETTINGS = 4  # symbolic sizes make each cost ten times as much
_LAYER_WEIGHT = 0.7  # a layer costs more
_TRAINED_WEIGHT = 10  # nothing else has parameters
_CORE_WEIGHT = 2.5  # each compiler has code of its own for these, and builds the others of them
_DTYPE_WEIGHTS = {"torch.float32": 5, "torch.int64": 1.5, "torch.complex32": 0.1}
_UNTOUCHED = torch.Generator().manual_seed(0).get_state()


def _track(draft: Draft, shop: Workshop) -> None:
    """Makes inputs and parameters require gradients, for the backward pass."""
    inexact = [name for name, data in draft.inputs.items() if data.is_inexact]
    for name in inexact[:1] if shop.chance(0.3) else inexact:
        draft.inputs[name] = draft.inputs[name]._replace(is_tracked=True)
    draft.layers = {name: x._replace(is_tracked=True) for name, x in draft.layers.items()}


def _reject(draft: Draft, shop: Workshop) -> None:
    """Values that eager refuses: a compiler checks shapes when it traces, but sees no values."""
    if draft.head.is_unchecked:
        raise UnfitError
    variations.sprinkle(draft, shop.pick(draft.inputs), [shop.pick([0, 2, -1, 100, -100])], shop)
    draft.is_rejected = True


BACKWARD = Piece("variation.backward", "a backward pass through every result", 0.4, _track)
REJECTED = Piece("variation.rejected", "a call that eager rejects, and must stay so", 0.03, _reject)
_STAGES = (*transforms.PIECES, *scenarios.PIECES, REJECTED)
ALL_PIECES = (
    *variations.PIECES,
    BACKWARD,
    REJECTED,
    *graphs.PIECES,
    *patterns.PIECES,
    *transforms.PIECES,
    *transforms.SETTINGS,
    *scenarios.PIECES,
)


def _attempt(action: Callable[[], Draft]) -> Draft | None:
    """PyTorch rejects what does not fit with errors of every class."""
    try:
        draft = action()
        results_of(draft)
    except Exception:
        return None
    return draft


def _is_well_posed(draft: Draft, may_be_opaque: bool = False) -> bool:
    try:
        posedness.examine(rehearsed_text(draft), helpers)
    except IllPosedError:
        return False
    except Exception:  # some transforms refuse to run under a dispatch mode
        return may_be_opaque
    return True


def _is_rejected_in_tracing(draft: Draft) -> bool:
    """Such an error cannot get lost, and all that differs is the class that wraps it."""
    return isinstance(run_eagerly(rehearsed_text(draft), helpers, only_traced)["results"], str)


class Writer:
    def __init__(
        self,
        selection: Selection,
        draw: random.Random,
        avoided: dict[str, int] | None = None,
        rota: Rota | None = None,
    ) -> None:
        self._selection = selection
        self._rota = rota or Rota()
        self._shop = Workshop(draw, selection.offered(), selection.shares)
        layer_weight = _TRAINED_WEIGHT if selection.names(scenarios.TRAINING) else _LAYER_WEIGHT
        self._weights = [
            selection.weight_of(x.name)
            * (1 if isinstance(x, Operator) else layer_weight)
            * (_CORE_WEIGHT if x.is_core else 1)
            / (1 + (avoided or {}).get(x.name, 0))
            for x in self._shop.subjects
        ]
        self.bodies: list[Draft] = []  # of the last program, if it is a plain bundle

    def program(self) -> Draft:
        """Raises UnfitError if the selection allows none."""
        stage = self._one_of(_STAGES)
        settings = [piece for piece in transforms.SETTINGS if self._wants(piece)]
        most = self._selection.most_bodies
        if settings:
            most = min(most, _MOST_BODIES_WITH_SETTINGS)
        for count in range(_MOST_DRAFTS):
            if count == _MOST_DRAFTS // 4 and stage and not self._selection.names(stage):
                stage = None
            has_backward = stage is not REJECTED and self._wants(BACKWARD)
            bodies: list[Draft] = []
            if stage:
                draft = self._staged(stage, has_backward)
            else:
                bodies = self._independent_bodies(most, has_backward)
                draft = _joined(bodies) if bodies else None
            if draft is None:
                continue
            for piece in settings:
                draft = self._applied(piece, draft) or draft
            self.bodies = [] if settings or len(bodies) < 2 else bodies
            return draft
        raise UnfitError

    def _wants(self, piece: Piece) -> bool:
        return self._shop.chance(self._selection.chance_of(piece))

    def _one_of(self, pieces: tuple[Piece, ...]) -> Piece | None:
        chances = [self._selection.chance_of(piece) for piece in pieces]
        if not self._shop.chance(sum(chances)):
            return None
        return self._shop.draw.choices(pieces, chances)[0]

    def _applied(self, piece: Piece, draft: Draft) -> Draft | None:
        def changed() -> Draft:
            copy = draft.copy()
            piece.apply(copy, self._shop)
            copy.features.append(piece.name)
            return copy

        tries = (_attempt(changed) for _ in range(_TRIES_PER_PIECE))
        return next(filter(None, tries), None)

    def _dtype_for(self, subject: Subject, has_backward: bool) -> Any:
        dtypes = subject.dtypes
        if has_backward:
            dtypes = [x for x in dtypes if x.is_floating_point or x.is_complex] or dtypes
        shares = self._selection.shares
        weights = [_DTYPE_WEIGHTS.get(x, 1) * shares.get(x, 1) for x in map(str, dtypes)]
        return self._rota.next(subject, dtypes, weights, self._shop.draw)

    def _sample(self, has_backward: bool) -> Draft | None:
        subject = self._rota.next("subject", self._shop.subjects, self._weights, self._shop.draw)

        def sample() -> Draft:
            draft = self._shop.sample(subject, self._dtype_for(subject, has_backward))
            draft.features.append(
                "operator.call" if isinstance(subject, Operator) else "layer.call"
            )
            return draft

        return next(filter(None, (_attempt(sample) for _ in range(_TRIES_PER_PIECE))), None)

    def _body(self, has_backward: bool) -> Draft | None:
        if pattern := self._one_of(patterns.PIECES):
            draft = self._applied(pattern, Draft())
            pieces = [x for x in variations.PIECES if x.name == "variation.layout"]
        else:
            draft = self._sample(has_backward)
            pieces = list(variations.PIECES)
        if draft is None:
            return None
        draft.has_backward = has_backward
        history = [draft]
        for piece in (*pieces, *graphs.PIECES):
            if self._wants(piece) and (changed := self._applied(piece, history[-1])):
                history.append(changed)
        finished = (self._finished(draft) for draft in reversed(history))
        return next(filter(None, finished), None)

    def _finished(self, draft: Draft) -> Draft | None:
        """With gradients, with the user's wrapper, and with no more results than are well posed."""
        forms = [draft]
        if draft.has_backward and (tracked := self._applied(BACKWARD, draft)):
            forms.insert(0, tracked)
        for form in forms:
            for make in (form.copy, functools.partial(_first_only, form)):
                posed = _attempt(make)
                if posed is not None and _is_well_posed(posed):
                    return self._wrapped(posed) if self._selection.wrap else posed
        return None

    def _wrapped(self, draft: Draft) -> Draft | None:
        """Wraps some of the float inputs and weights that the subclass accepts in their place."""
        wrapped = None
        names = [name for name, data in draft.inputs.items() if data.dtype.is_floating_point]
        names += draft.layers
        for name in self._shop.draw.sample(names, len(names)):
            if wrapped is not None and self._shop.chance(0.5):
                continue
            trial = (wrapped or draft).copy()
            trial.imports = list(self._selection.wrap)
            if name in draft.inputs:
                trial.inputs[name] = trial.inputs[name]._replace(wrapper="wrap({})")
            else:
                weight = f"wrap({name}.weight.detach()), {draft.layers[name].is_tracked}"
                trial.before_call.append(f"{name}.weight = torch.nn.Parameter({weight})")
            wrapped = _attempt(trial.copy) or wrapped
        return wrapped

    def supports(self, subject: Subject) -> bool:
        """Whether the user's subclass can stand in any of a few samples."""
        if torch.float32 not in subject.dtypes:
            return False
        sample = functools.partial(self._shop.sample, subject, torch.float32)
        drafts = (_attempt(sample) for _ in range(_TRIES_PER_PIECE))
        return any(draft and self._wrapped(draft) for draft in drafts)

    def varied(self, subject: Subject, dtype: Any, pieces: Iterable[Piece]) -> Draft | None:
        """One of its samples, with those of the pieces that fit and leave it well posed."""
        sample = functools.partial(self._shop.sample, subject, dtype)
        for draft in filter(None, (_attempt(sample) for _ in range(_TRIES_PER_PIECE))):
            history = [draft]
            for piece in pieces:
                history += filter(None, [self._applied(piece, history[-1])])
            telling = filter(_has_elements, reversed(history))
            if finished := next(filter(None, map(self._finished, telling)), None):
                return finished
        return None

    def _independent_bodies(self, most: int, has_backward: bool) -> list[Draft]:
        """They share the fixed cost of a compile. Only random numbers tie one to another."""
        bodies = []
        drawing = None
        for _ in range(self._shop.draw.randint((most + 2) // 3, most)):
            if not (body := self._body(has_backward)):
                continue
            if body.layers or _draws(body):
                if not (larger := bundled(drawing, body)):
                    continue
                drawing = larger
            bodies.append(body)
        return bodies

    def _staged(self, stage: Piece, has_backward: bool) -> Draft | None:
        if stage is REJECTED:
            return self._rejected()
        body = self._body(has_backward)
        draft = body and self._applied(stage, body)
        # What pretended ranks compute means nothing.
        return draft if draft and (draft.ranks or _is_well_posed(draft, True)) else None

    def _rejected(self) -> Draft | None:
        if self._shop.chance(0.5):
            draft = _attempt(self._known_error)
        else:
            sample = self._sample(False)
            draft = sample and self._applied(REJECTED, sample)
        return None if draft is None or _is_rejected_in_tracing(draft) else draft

    def _known_error(self) -> Draft:
        shop = self._shop
        subject: Any = shop.pick(x for x in shop.subjects if x.has_errors)
        draft = Draft(features=["operator.call", REJECTED.name])
        draft.is_rejected = True
        return shop.calling(draft, shop.with_inputs(draft, subject.error(shop.draw), None))


def _joined(bodies: list[Draft]) -> Draft:
    bundle = Draft(has_backward=bodies[0].has_backward)
    for body in map(Draft.copy, bodies):
        body.closing, body.opening, body.calls = body.statements(), [], {}
        bundle.join(body)
        bundle.imports = body.imports
    return bundle


def bundled(bundle: Draft | None, body: Draft) -> Draft | None:
    """None if the two do not go together."""
    if bundle is None:
        return _joined([body])
    both = _attempt(_joined([bundle, body]).copy)
    # Together, layers start with other weights, and two bodies may both draw numbers.
    return both if both is not None and (not _draws(both) or _is_well_posed(both)) else None


def _has_elements(draft: Draft) -> bool:
    """On empty operands, any kernel is right."""
    return all(0 not in data.shape for data in draft.inputs.values())


def _draws(draft: Draft) -> bool:
    results_of(draft)
    return not torch.equal(torch.default_generator.get_state(), _UNTOUCHED)


def _first_only(draft: Draft) -> Draft:
    """A ranking's values are well posed where its indices are not, and so is a view's copy."""
    text, _ = graphs.first_tensor(draft)
    copy = draft.copy()
    copy.results = [f"{text}.clone()"]
    return copy
