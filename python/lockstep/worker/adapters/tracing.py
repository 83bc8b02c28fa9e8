"""Exports one call of any callable as a program from tensors to tensors, and leaves no trace."""

from __future__ import annotations

import contextlib
import io
import random
import sys
from typing import Any, Iterator, Sequence

import torch
from torch.utils import _pytree as pytree

from .errors import RefusalError
from .reach import SCALARS, Reach

_NUMBERS = {torch.SymInt: torch.int64, torch.SymFloat: torch.float64, torch.SymBool: torch.bool}


def copy_of(tensor: Any) -> Any:
    """In memory of its own, with the same layout."""
    tensor = tensor.detach().resolve_conj().resolve_neg()
    layout = tensor.storage_offset(), tensor.shape, tensor.stride()
    return tensor.new_empty(0).set_(tensor.untyped_storage().clone(), *layout)


def input_for(adapter: Any, tensor: Any) -> Any:
    if getattr(adapter, "contiguous", False):
        return torch.empty(tensor.shape, dtype=tensor.dtype).copy_(tensor.detach())
    return copy_of(tensor)


def _example(adapter: Any, tensor: Any) -> Any:
    example = input_for(adapter, tensor).requires_grad_(tensor.requires_grad)
    return example if tensor.is_leaf else example.clone()


def _python_draws() -> Any:
    numpy = sys.modules.get("numpy.random")
    return random.getstate(), numpy and repr([*numpy.get_state()[1][:4], numpy.get_state()[2:]])


@contextlib.contextmanager
def same_draws() -> Iterator[None]:
    """Leaves the random generators as they were."""
    numpy = sys.modules.get("numpy.random")
    states = random.getstate(), torch.get_rng_state(), numpy and numpy.get_state()
    try:
        yield
    finally:
        random.setstate(states[0])
        torch.set_rng_state(states[1])
        if numpy:
            numpy.set_state(states[2])


def ambient_autocast() -> Any:
    return torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else None


class Slot:
    """Stands for an output of the program among the leaves of a result."""

    def __init__(self, is_number: bool) -> None:
        self.is_number = is_number


def _split(result: Any) -> tuple[list[Any], list[Any], Any]:
    """The outputs, the leaves with slots for those, and the structure."""
    leaves, structure = pytree.tree_flatten(result)
    outputs = []
    for index, leaf in enumerate(leaves):
        if isinstance(leaf, torch.Tensor):
            outputs.append(leaf)
            leaves[index] = Slot(is_number=False)
        elif type(leaf) in _NUMBERS:
            outputs.append(torch.scalar_tensor(leaf, dtype=_NUMBERS[type(leaf)]))
            leaves[index] = Slot(is_number=True)
        elif not isinstance(leaf, SCALARS):
            _check_is_no_output(leaf)
    return outputs, leaves, structure


def _check_is_no_output(leaf: Any) -> None:
    if Reach(leaf).tensors or type(leaf).__module__ == "numpy":
        raise RefusalError(f"an exported program cannot return a {type(leaf).__name__}")


class Trace:
    """One call, exported. The program has its own copy of the weights."""

    def __init__(
        self, function: Any, leaves: Sequence[Any], structure: Any, reach: Reach, adapter: Any
    ) -> None:
        strict = getattr(adapter, "strict", False)
        autocast = ambient_autocast()
        is_input = [isinstance(leaf, torch.Tensor) for leaf in leaves]
        constants = [None if is_it else leaf for leaf, is_it in zip(leaves, is_input)]
        trace = self

        class Call(torch.nn.Module):  # type: ignore[misc]
            def __init__(self) -> None:
                super().__init__()
                self.held = torch.nn.ModuleList(reach.modules)

            def forward(self, *inputs: Any) -> Any:
                rest = list(inputs)
                filled = [rest.pop(0) if is_it else x for x, is_it in zip(constants, is_input)]
                args, named = pytree.tree_unflatten(filled, structure)
                if autocast is None:
                    result = function(*args, **named)
                else:
                    with torch.autocast("cpu", autocast):
                        result = function(*args, **named)
                if strict:  # Dynamo would drop what is noted here
                    return result
                outputs, trace.leaves, trace.structure = _split(result)
                return tuple(outputs)

        self.leaves: list[Any] = []
        self.structure: Any = None
        self._is_strict = strict
        self._reach = reach  # its fingerprint holds ids
        examples = tuple(_example(adapter, x) for x in leaves if isinstance(x, torch.Tensor))
        draws = _python_draws()
        try:
            with contextlib.redirect_stdout(io.StringIO()), torch.autocast("cpu", enabled=False):
                self.program = torch.export.export(Call(), examples, strict=strict)
        finally:
            reach.restore()
        self.is_reusable = _python_draws() == draws
        if strict:
            self._read_result()
        self.outputs = sum(isinstance(leaf, Slot) for leaf in self.leaves)
        self.weights = self._own_weights()

    def _read_result(self) -> None:
        self.structure = self.program.call_spec.out_spec
        for spec in self.program.graph_signature.output_specs[-self.structure.num_leaves :]:
            kind = type(spec.arg).__name__
            is_constant = kind == "ConstantArgument"
            self.leaves.append(spec.arg.value if is_constant else Slot(kind != "TensorArgument"))

    def _own_weights(self) -> list[tuple[Any, Any]]:
        """Each weight with the program's copy of it."""
        pairs: dict[int, tuple[Any, Any]] = {}
        for table in (self.program.state_dict, self.program.constants):
            for name, weight in table.items():
                if type(weight) is torch.nn.Parameter:
                    copy = torch.nn.Parameter(copy_of(weight), weight.requires_grad)
                elif type(weight) is torch.Tensor and weight.layout == torch.strided:
                    copy = copy_of(weight)
                else:
                    continue
                table[name] = pairs.setdefault(id(weight), (weight, copy))[1]
        return list(pairs.values())

    def reads_memory(self) -> bool:
        """Whether its results depend on how its inputs are laid out."""
        targets = [str(node.target) for node in self.program.graph.nodes]
        return any("as_strided" in target or "aten.resize" in target for target in targets)

    def outputs_among(self, returned: list[Any]) -> list[Any]:
        """A strict export returns its constants too."""
        if not self._is_strict or len(returned) != len(self.leaves):
            return returned
        return [x for x, leaf in zip(returned, self.leaves) if isinstance(leaf, Slot)]
