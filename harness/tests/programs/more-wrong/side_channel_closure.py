import collections

import torch


def make_probe():
    drift = None
    history = collections.deque(maxlen=2)

    @torch.compile
    def probe(x):
        nonlocal drift
        drift = x.sin().sum()
        return x.relu()

    def step(x):
        y = probe(x)
        history.append(round(float(drift), 3))
        return y

    return step


def main():
    step = make_probe()
    for k in range(3):
        print(step(torch.linspace(-0.5, 0.2 * k, 5)))


main()
