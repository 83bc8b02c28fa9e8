"""What `lockstep.check` adds to compiling a small model, with its backward pass.

Run it with the Python that has torch and lockstep. Each way has a process and an Inductor cache of
its own, after a run that fills the caches of headers and instruction sets.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time

MODELS = 3


def measure(way: str, backend: str) -> None:
    import lockstep
    import torch

    for width in range(8, 8 + MODELS):
        layers = [torch.nn.Linear(width, 16), torch.nn.GELU(), torch.nn.Linear(16, width)]
        model, x = torch.nn.Sequential(*layers), torch.randn(width, width)
        start, cpu = time.perf_counter(), sum(os.times()[:4])
        if way == "check":
            lockstep.assert_conforms(model, x, backend=backend)
        else:
            torch._dynamo.reset()
            torch.compile(model, backend=backend)(x).sum().backward()
        print(f"{time.perf_counter() - start:6.2f} ({sum(os.times()[:4]) - cpu:5.2f})", end=" ")


def main() -> None:
    print("seconds (CPU seconds) for the first model of a process, the second and the third")
    for backend in ("aot_eager", "inductor"):
        for way in ("compile", "check"):
            with tempfile.TemporaryDirectory() as cache:
                environment = {**os.environ, "TORCHINDUCTOR_CACHE_DIR": cache}
                environment["TORCHINDUCTOR_COMPILE_THREADS"] = "1"
                if backend == "inductor":
                    warm = "import torch; torch.compile(lambda x: x + 1)(torch.ones(2))"
                    subprocess.run([sys.executable, "-c", warm], env=environment, check=True)
                print(f"{backend:10} {way:8}", end=" ", flush=True)
                command = [sys.executable, __file__, way, backend]
                subprocess.run(command, env=environment, check=True)
                print()


if __name__ == "__main__":
    measure(*sys.argv[1:]) if sys.argv[1:] else main()
