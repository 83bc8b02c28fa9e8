import torch


class Schedule:
    """Constant for a long time; one step near the end is modulated."""

    def __init__(self):
        self.modulate = False

    @torch.compile
    def __call__(self, x):
        return x * x.sin() if self.modulate else x * 0.5


def run(steps=1500):
    schedule, x = Schedule(), torch.linspace(0.1, 0.5, 4)
    for step in range(steps):
        schedule.modulate = step == 1237
        rate = schedule(x)
    return rate


print(run())
