"""What the pieces of one program share: its random draws, its names and its rehearsals."""

from __future__ import annotations

import collections
import math
import random
from typing import Any, Callable, Counter, NamedTuple, Union

import torch
from torch.utils._pytree import tree_leaves

from .data import Code, Data, UnfitError, data_of, mapped, shortened
from .databases import LayerKind, Operator
from .draft import HELPERS, Call, Draft, Layer
from .rehearsal import Variables, run_eagerly

Subject = Union[Operator, LayerKind]

_MOST_RESULT_ELEMENTS = 200_000
_MOST_RESULTS = 24
_VALUES_DRAWN = 31

helpers: Variables = {"torch": torch, "DEVICE": "cpu"}
exec("\n".join(HELPERS.values()), helpers)


class Piece(NamedTuple):
    """One thing that can be done to a draft. It raises UnfitError where it does not apply."""

    name: str
    description: str
    chance: float
    apply: Callable[[Draft, Workshop], None]


def rehearsed_text(draft: Draft) -> str:
    return "".join(f"{line}\n" for line in draft.imports) + draft.text_without_helpers()


def results_of(draft: Draft) -> Any:
    """What the compiled function returns. Raises what the program raises."""
    results = run_eagerly(rehearsed_text(draft), helpers)["results"]
    leaves = tree_leaves(results)
    sizes = [y.numel() for y in leaves if isinstance(y, torch.Tensor)]
    if len(leaves) > _MOST_RESULTS or sum(sizes) > _MOST_RESULT_ELEMENTS:
        raise UnfitError
    if results is NotImplemented or draft.is_rejected != isinstance(results, str):
        raise UnfitError
    return results


class Workshop:
    def __init__(
        self, draw: random.Random, subjects: list[Subject], shares: dict[str, float]
    ) -> None:
        self.shares = shares
        self.draw = draw
        self.subjects = subjects
        self._names: Counter[str] = collections.Counter()

    def chance(self, probability: float) -> bool:
        return self.draw.random() < probability

    def pick(self, items: Any) -> Any:
        listed = list(items)
        if not listed:
            raise UnfitError
        return self.draw.choice(listed)

    def name(self, stem: str) -> Code:
        self._names[stem] += 1
        return Code(f"{stem}{self._names[stem]}")

    def data(self, shape: Any, dtype: Any = torch.float32) -> Data:
        if dtype.is_floating_point or dtype.is_complex:
            values: list[Any] = [self.draw.uniform(-2, 2) for _ in range(_VALUES_DRAWN)]
        else:
            values = [
                self.draw.randrange(2 if dtype == torch.bool else 9) for _ in range(_VALUES_DRAWN)
            ]
        return Data(tuple(shape), tuple(map(shortened, values)), dtype)

    def add_input(self, draft: Draft, data: Data) -> Code:
        name = self.name("x")
        draft.inputs[name] = data
        return name

    def resized(self, data: Data, shape: Any) -> Data:
        """With enough values, from the range of its own, that the new elements differ."""
        values = data.values
        missing = min(math.prod(shape), _VALUES_DRAWN) - len(values)
        if missing > 0 and data.dtype.is_floating_point and all(map(math.isfinite, values)):
            low, high = (
                (min(values), max(values)) if len(values) > 1 else (values[0] / 2, values[0])
            )
            values += tuple(shortened(self.draw.uniform(low, high)) for _ in range(missing))
        return data._replace(shape=tuple(shape), values=values)

    def with_inputs(self, draft: Draft, call: Call, dtype: Any) -> Call:
        """Makes a sample's tensors inputs of the draft."""
        names: dict[int, Code] = {}

        def named(value: Any) -> Any:
            if not isinstance(value, torch.Tensor):
                return shortened(value)
            if id(value) not in names:
                is_other = value.dtype != dtype or (dtype == torch.int64 and bool(names))
                is_index = is_other and not (value.is_floating_point() or value.is_complex())
                names[id(value)] = self.add_input(draft, data_of(value, is_index))
            return names[id(value)]

        return Call(call.callee, mapped(tuple(call.args), named), mapped(call.kwargs, named))

    def sample(self, subject: Subject, dtype: Any) -> Draft:
        """A draft that calls this operator or layer as one of PyTorch's samples does."""
        draft = Draft(is_elementwise=subject.is_elementwise)
        if isinstance(subject, Operator):
            call = subject.sample(dtype, self.draw)
        else:
            is_training = self.chance(0.6)
            built, call = subject.sample(dtype, is_training, self.draw)
            args, kwargs = mapped((tuple(built.args), built.kwargs), _as_data)
            layer = self.name("layer")
            constructor = Call(built.callee, args, kwargs)
            draft.layers[layer] = Layer(constructor, dtype, is_training, "Norm" in built.callee)
            call = call._replace(callee=layer)
        return self.calling(draft, self.with_inputs(draft, call, dtype))

    def calling(self, draft: Draft, call: Call) -> Draft:
        draft.results = [self.name("y")]
        draft.calls[draft.results[0]] = call
        return draft


def _as_data(value: Any) -> Any:
    return data_of(value) if isinstance(value, torch.Tensor) else value
