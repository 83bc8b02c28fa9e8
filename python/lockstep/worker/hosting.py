"""What is different where the worker runs in a user's own process, or in a fork of it."""

from __future__ import annotations

import contextlib
import os
import sysconfig
from typing import Any, ContextManager

import torch

# There is then no one file that is the program, and things may have been compiled already.
is_hosted = False

_NOT_USERS = (
    sysconfig.get_path("stdlib"),
    os.path.dirname(os.path.dirname(__file__)) + os.sep,
    os.path.dirname(torch.__file__) + os.sep,
)


def is_users_file(file: str) -> bool:
    return is_hosted and "-packages/" not in file and not file.startswith(_NOT_USERS)


def eagerly() -> ContextManager[Any]:
    """Also what was compiled before Lockstep came runs as it is written."""
    if not is_hosted:
        return contextlib.nullcontext()
    if hasattr(torch.compiler, "set_stance"):
        stance: ContextManager[Any] = torch.compiler.set_stance("force_eager")
        return stance
    torch._dynamo.reset()  # before 2.6
    disabled: ContextManager[Any] = torch._dynamo.config.patch(disable=True)
    return disabled
