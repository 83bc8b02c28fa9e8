"""Compilers that take an exported program. docs/compilers.md describes the adapter class."""

from __future__ import annotations

import functools
import importlib
import importlib.metadata
import pkgutil
import shlex
import sys
from typing import Any, Callable

from .exporter import NEVER_PROMISED, PROMISES, Exporter

# harness/targets/declaration.cpp has the same names.
_OURS = {
    "export": "export:Export",
    "export:strict": "export:StrictExport",
    "aoti": "aoti:AotInductor",
    "onnxruntime": "onnxruntime:OnnxRuntime",
    "openvino": "openvino:OpenVino",
    "tvm": "tvm:Tvm",
    "iree": "iree:Iree",
    "executorch": "executorch:ExecuTorch",
}
_USERS = "adapter:"


def is_adapter(target: str) -> bool:
    return target in _OURS or target.startswith(_USERS)


def is_ours(target: str) -> bool:
    return target in _OURS


@functools.lru_cache(maxsize=None)
def load(target: str) -> Any:
    """The adapter of a `--target`. If it cannot start, the error says what to install."""
    path = f"{__name__}.compilers.{_OURS[target]}" if is_ours(target) else target[len(_USERS) :]
    kind = pkgutil.resolve_name(path)
    if not isinstance(kind, type) or not callable(getattr(kind, "compile", None)):
        raise TypeError(f"{path} is not a class with a method compile(self, program)")
    if unknown := set(getattr(kind, "promises", ())) - set(PROMISES):
        raise ValueError(f"{path} promises {sorted(unknown)}; it can promise {list(PROMISES)}")
    try:
        return kind()
    except ImportError as error:
        packages = [name for name in getattr(kind, "packages", ()) if name != "torch"]
        if not packages:
            raise
        # Several of these would otherwise bring another torch.
        command = shlex.join([sys.executable, "-m", "pip", "install", "--no-deps", *packages])
        raise ImportError(f"{error}\nInstall it with: {command}") from error


def describe(target: str) -> dict[str, Any]:
    """As `core::TargetInfo` has it."""
    adapter = load(target)
    versions = {}
    for name in getattr(adapter, "packages", ()):
        try:
            versions[name] = importlib.metadata.version(name)
        except importlib.metadata.PackageNotFoundError:
            continue
    promises = getattr(adapter, "promises", ())
    description: dict[str, Any] = {
        "packages": [f"{name} {version}" for name, version in versions.items()],
        "tracker": str(getattr(adapter, "tracker", "")),
        "unpromised": [x for x in (*PROMISES, *NEVER_PROMISED) if x not in promises],
    }
    own = next(iter(getattr(adapter, "packages", ())), "torch")
    if own != "torch" and own in versions:
        description["version"] = versions[own]
    return description


def compiled(target: str, function: Any) -> Callable[..., Any]:
    """`function` or a module, exported once for each signature and run by the target's compiler.

    Raises `errors.RefusalError` or `errors.CompilerError`. Its `exporter` has the counts, and what
    was not compared.
    """
    exporter = Exporter(load(target))
    call = functools.partial(exporter.call, function)
    vars(call)["exporter"] = exporter
    return call
