"""Where this installation keeps the C++ program."""

import os
from pathlib import Path

_BUNDLED = Path(__file__).resolve().parent / "bin" / "lockstep"


def program() -> str:
    """The absolute path of the C++ program: $LOCKSTEP_PROGRAM, or else the wheel's own."""
    named = os.environ.get("LOCKSTEP_PROGRAM")
    if named:
        if not (os.path.isfile(named) and os.access(named, os.X_OK)):
            raise FileNotFoundError(f"LOCKSTEP_PROGRAM is {named}, which is not an executable file")
        return os.path.abspath(named)
    if not _BUNDLED.is_file():
        raise FileNotFoundError(
            f"Lockstep's program is not at {_BUNDLED}. Install Lockstep with pip; or, in a "
            "checkout, run ci/build and set LOCKSTEP_PROGRAM to build/lockstep"
        )
    return str(_BUNDLED)
