"""cloudpickle, which takes closures and a notebook's classes. Serves as `pickle_module`."""

from __future__ import annotations

import marshal
import types
from typing import Any

import cloudpickle


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, types.CodeType):  # with its file's name, which cloudpickle drops
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)
