"""Brings PyTorch to the state from which every program is forked."""

from __future__ import annotations

import contextlib
import ctypes
import gc
import importlib
import importlib.util
import os
import sys
import warnings
from pathlib import Path
from unittest import mock

import torch
import torch._dynamo

from . import adapters, compiler, devices, entries, hosting
from .forks import use_huge_pages
from .warm_up import warm_up, warm_up_adapter
from .wire import Message

# Programs would otherwise pay for these imports in every fork. Releases differ in which they have.
_LATE_IMPORTS = ("torch.distributed._tensor", "torch.distributed._functional_collectives")


def _repair_conda_toolchain() -> None:
    """Without this, conda's Inductor finds no headers, or quietly emits scalar code only."""
    prefix = Path(sys.base_prefix)  # in a venv too, kernels are linked against what is there
    if not (prefix / "conda-meta").is_dir():
        return
    os.environ["CONDA_PREFIX"] = str(prefix)
    sleef = prefix / "lib" / "libsleef.so"
    if sleef.exists():
        ctypes.CDLL(str(sleef), ctypes.RTLD_GLOBAL)
        os.environ["LD_PRELOAD"] = f"{sleef} {os.environ.get('LD_PRELOAD', '')}"
        # Inductor notes in its cache that the probe passed, which would break runs without Sleef.
        cache = importlib.import_module("torch._inductor.codecache").cache_dir()
        with mock.patch.dict(os.environ, TORCHINDUCTOR_CACHE_DIR=f"{cache}/with-sleef"):
            _instruction_set("inductor")


def _instruction_set(backend: str) -> str:
    if backend != "inductor":
        return str(torch.backends.cpu.get_cpu_capability())
    try:
        module = importlib.import_module("torch._inductor.cpu_vec_isa")
    except ImportError:  # before 2.5
        module = importlib.import_module("torch._inductor.codecache")
    picked = module.pick_vec_isa()
    return str(picked).split()[0].upper() if picked else "scalar"


def prepare(settings: Message) -> Message:
    """Checks and warms this installation, and describes it."""
    if tuple(int(part) for part in torch.__version__.split(".")[:2]) < (2, 3):
        raise RuntimeError(f"torch {torch.__version__} is older than 2.3")
    backend = settings["backend"]
    torch.set_num_threads(1)
    if backend == "inductor" or settings["adapter"] == "aoti":
        _repair_conda_toolchain()
    entries.install()  # before a user's back end can import the real ones
    compiler.prepare(settings)
    has_gpu = torch.cuda.is_available()
    devices.check(settings["device"], has_gpu)
    capabilities = [name for name in settings["modules"] if importlib.util.find_spec(name)]
    if has_gpu:
        capabilities.append("cuda")
    if torch.distributed.is_available():
        capabilities.append("distributed")
        for name in _LATE_IMPORTS if settings["distributed"] else ():
            with contextlib.suppress(ImportError), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                importlib.import_module(name)
    # Autograd's threads for other devices do not survive a fork, so those start cold.
    forks = settings["device"] == "cpu" and not has_gpu
    # A host forks for a few runs only, and has done its own imports.
    if forks and not hosting.is_hosted:
        with compiler.own_graph_caches():
            warm_up(backend)
            if settings["adapter"]:
                warm_up_adapter(settings["adapter"])
    description = {
        "version": torch.__version__,
        "torch_version": torch.__version__,
        "instruction_set": _instruction_set(backend),
        "capabilities": capabilities,
        "forks": forks,
    }
    if settings["adapter"]:
        description.update(adapters.describe(settings["adapter"]))
    if not hosting.is_hosted:
        gc.collect()
        use_huge_pages()
    gc.freeze()  # or each child's collector would copy every page
    gc.set_threshold(50_000)
    return description
