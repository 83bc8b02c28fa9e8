"""The `lockstep` command: the C++ program, with this environment's Python as its default."""

import os
import signal
import sys

from lockstep.installation import program


def main() -> None:
    try:
        path = program()
    except FileNotFoundError as error:
        print(f"lockstep: {error}", file=sys.stderr)
        sys.exit(2)
    if not os.environ.get("LOCKSTEP_PYTHON"):
        os.environ["LOCKSTEP_PYTHON"] = sys.executable
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would pass that on
    os.execv(path, [path, *sys.argv[1:]])


if __name__ == "__main__":
    main()
