import functools

import torch


def accelerated(fn):
    @functools.lru_cache(maxsize=None)
    def build():
        return torch.compile(fn, backend="inductor")

    @functools.wraps(fn)
    def call(*args, **kwargs):
        return build()(*args, **kwargs)

    return call


@accelerated
def near(lat, *, origin, km):
    half = torch.deg2rad(lat - origin) / 2
    return 2 * 6371.0 * torch.asin(torch.sin(half).abs()) < km
