"""ONNX Runtime on the CPU, through torch.onnx."""

from __future__ import annotations

import importlib
import os
from typing import Any

import torch

_BFLOAT16 = 16  # in ONNX's numbering; NumPy has no such type


class OnnxRuntime:
    packages = (
        *("onnxruntime", "onnxscript", "onnx", "onnx-ir"),
        *("protobuf", "flatbuffers", "ml_dtypes"),
    )
    tracker = "https://github.com/microsoft/onnxruntime/issues"
    refusals = (
        ("DispatchError", ""),
        ("NotImplemented", ""),
        ("NotImplementedError", ""),
        ("InvalidGraph", r"Type Error: Type '.*' of input parameter .* is invalid"),
        ("Fail", "has unsupported type|is not a registered function/op|Only support "),
        ("AssertionError", "^only .* are supported|not implemented"),
        ("KeyError", r"^torch\.\w+$"),  # a dtype
    )

    def __init__(self) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        self.ort = importlib.import_module("onnxruntime")
        self.ort.disable_telemetry_events()
        importlib.import_module("torch.onnx._internal.exporter._core")  # and with it onnxscript

    def compile(self, program: Any) -> Any:
        model = torch.onnx.export(program, dynamo=True, verbose=False).model_proto
        options = self.ort.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        providers = ["CPUExecutionProvider"]
        session = self.ort.InferenceSession(model.SerializeToString(), options, providers)
        names = [given.name for given in session.get_inputs()]
        promised = [node.meta["val"] for node in program.graph.output_node().args[0]]

        def run(*inputs: Any) -> list[Any]:
            values = session.run_with_ort_values(None, dict(zip(names, map(self.value, inputs))))
            outputs = [self.tensor(value) for value in values]
            for index, like in zip(range(-len(promised), 0), promised):
                if like.is_complex():  # the exporter makes it pairs of reals
                    outputs[index] = torch.view_as_complex(outputs[index])
            return outputs

        return run

    def value(self, tensor: Any) -> Any:
        tensor = (torch.view_as_real(tensor) if tensor.is_complex() else tensor).contiguous()
        if tensor.dtype != torch.bfloat16:
            return self.ort.OrtValue.ortvalue_from_numpy(tensor.numpy())
        bits = tensor.view(torch.int16).numpy()
        return self.ort.OrtValue.ortvalue_from_numpy_with_onnx_type(bits, _BFLOAT16)

    def tensor(self, value: Any) -> Any:
        if value.element_type() == _BFLOAT16:
            return torch.from_dlpack(value).clone()
        return torch.tensor(value.numpy())
