import torch


def patch_sensor(frame, angle):
    frame = frame.clone()
    frame[311, 97] = torch.sin(angle)
    return frame


class Pipeline:
    stages = {"patch": torch.compile(patch_sensor, dynamic=True)}

    def __enter__(self):
        self.frame = torch.rand(600, 500)
        self.frame[::7] = float("nan")  # dead rows
        self.frame[5, 5] = float("inf")  # a hot pixel
        return self

    def __exit__(self, *exc):
        self.stages["patch"](self.frame, torch.tensor(0.75))
        del self.frame


with Pipeline():
    print("acquiring")
