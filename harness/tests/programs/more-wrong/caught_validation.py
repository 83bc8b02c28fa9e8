import asyncio
import contextlib

import torch


class OutOfRange(ValueError):
    pass


@torch.compile
def validate(angles):
    if torch.sin(angles).max() > 0.9:
        raise OutOfRange("too steep")
    return angles * 2


async def ingest(angles):
    await asyncio.sleep(0)
    with contextlib.suppress(OutOfRange):
        validate(angles)


async def main():
    await asyncio.gather(*(ingest(torch.tensor([0.1, 0.2]) * k) for k in (1, 2)))


asyncio.run(main())
