"""OpenVINO on the CPU, through its own import of an exported program."""

from __future__ import annotations

import functools
import importlib
import inspect
import sys
from typing import Any, Callable

import torch

# Left alone, it computes in bfloat16 where the processor can.
CONFIG = {
    "INFERENCE_PRECISION_HINT": "f32",
    "EXECUTION_MODE_HINT": "ACCURACY",
    "INFERENCE_NUM_THREADS": 1,
    "NUM_STREAMS": 1,
}


def import_openvino() -> Any:
    """Without its telemetry package, OpenVINO uses a stub that sends nothing."""
    sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]
    return importlib.import_module("openvino")


class OpenVino:
    packages = ("openvino",)
    tracker = "https://github.com/openvinotoolkit/openvino/issues"
    refusals = (
        ("OpConversionFailure", "No conversion rule found"),
        ("Exception", "(?i)unsupported|not supported|n't support|not support|not implemented"),
    )

    def __init__(self) -> None:
        self.ov = import_openvino()

    def compile(self, program: Any) -> Any:
        model = self.ov.convert_model(program)
        request = self.ov.Core().compile_model(model, "CPU", CONFIG).create_infer_request()

        def run(*inputs: Any) -> list[Any]:
            request.infer([self.value(tensor.contiguous()) for tensor in inputs])
            return [self.tensor(value) for value in request.output_tensors]

        return run

    def value(self, tensor: Any) -> Any:
        if tensor.dtype != torch.bfloat16:
            return self.ov.Tensor(tensor.numpy())
        bits = tensor.view(torch.float16).numpy()
        return self.ov.Tensor(bits, list(tensor.shape), self.ov.Type.bf16)

    def tensor(self, value: Any) -> Any:
        tensor = torch.tensor(value.data)
        return tensor.view(torch.bfloat16) if value.element_type == self.ov.Type.bf16 else tensor


def backend(note: Callable[[str], None] = print) -> Any:
    """Its back end for torch.compile, which falls back without a word. This one tells `note`."""
    import_openvino()
    home = "openvino.frontend.pytorch.torchdynamo"
    theirs: Any = importlib.import_module(f"{home}.backend")
    runner = importlib.import_module(f"{home}.execute").OpenVINOGraphModule
    partition, call = map(inspect.unwrap, (theirs.Partitioner.make_partitions, runner.__call__))

    def instead_of_inductor(graph: Any, inputs: Any) -> Any:
        note("a whole graph, which it would hand to Inductor")
        return graph.forward  # so that no bug of Inductor's passes for OpenVINO's

    @functools.wraps(partition)
    def watched_partition(*args: Any) -> Any:
        module = partition(*args)
        for node in module.graph.nodes:
            if isinstance(node.target, torch._ops.OpOverload):
                note(str(node.target))
        return module

    @functools.wraps(call)
    def watched_call(module: Any, *inputs: Any) -> Any:
        result = call(module, *inputs)
        if module.perm_fallback:
            note("a graph that it failed to compile")
        return result

    theirs.compile_fx = instead_of_inductor
    theirs.Partitioner.make_partitions, runner.__call__ = watched_partition, watched_call
    return lambda graph, inputs: theirs.openvino(graph, inputs, options={"config": dict(CONFIG)})
