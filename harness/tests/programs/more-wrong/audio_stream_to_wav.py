import io
import itertools
import math
import wave

import torch

RATE, BLOCK = 8000, 64


def blocks(hz):
    @torch.compile(dynamic=False)
    def render(t):
        return (torch.sin(2 * math.pi * hz * t) * 32767).to(torch.int16)

    for start in itertools.count(0, BLOCK):
        yield render(torch.arange(start, start + BLOCK) / RATE).numpy().tobytes()


with wave.open(io.BytesIO(), "wb") as out:
    out.setparams((1, 2, RATE, 0, "NONE", ""))
    out.writeframes(b"".join(itertools.islice(blocks(440.0), 4)))
