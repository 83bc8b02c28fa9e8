"""OpenVINO on the CPU, through its own import of an exported program."""

from __future__ import annotations

import importlib
import sys
from typing import Any

import torch

# Left alone, it computes in bfloat16 where the processor can.
CONFIG = {
    "INFERENCE_PRECISION_HINT": "f32",
    "EXECUTION_MODE_HINT": "ACCURACY",
    "INFERENCE_NUM_THREADS": 1,
    "NUM_STREAMS": 0,  # a stream of one thread swallows errors, and leaves its outputs empty
}


def import_openvino() -> Any:
    """Without its telemetry package, OpenVINO uses a stub that sends nothing."""
    sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]
    return importlib.import_module("openvino")


class OpenVino:
    packages = ("openvino",)
    tracker = "https://github.com/openvinotoolkit/openvino/issues"
    refusals = (
        ("OpConversionFailure", "No conversion rule found|Conversion is failed for"),
        ("KeyError", r"^'torch\.\w+'$"),  # a dtype
        ("Exception", "(?i)unsupported|not supported|n't support|not support|not implemented"),
    )

    def __init__(self) -> None:
        self.ov = import_openvino()

    def compile(self, program: Any) -> Any:
        try:
            model = self.ov.convert_model(program)
        except Exception as error:  # it may know the operator's parts
            if "OpConversionFailure" not in repr(error):
                raise
            model = self.ov.convert_model(program.run_decompositions())
        request = self.ov.Core().compile_model(model, "CPU", CONFIG).create_infer_request()
        kept = {name for port in model.inputs for name in port.get_names()}  # not all unused ones

        def run(*inputs: Any) -> list[Any]:
            named = zip(program.graph_signature.user_inputs, inputs)
            request.infer({name: self.value(x.contiguous()) for name, x in named if name in kept})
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
