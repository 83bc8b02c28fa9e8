from dataclasses import dataclass

import torch


@dataclass(frozen=True, slots=True)
class Orbit:
    table: torch.Tensor  # columns: mass in kg, radius in m, height of the orbit's plane (a ratio)
    unit: str = "SI"


@torch.compile(mode="reduce-overhead")
def describe(mass, radius, inclination):
    return Orbit(torch.stack([mass, radius, torch.sin(inclination)], dim=1))


def report():
    orbit = describe(torch.tensor([5.97e24, 6.42e23, 1.9e27]), torch.tensor([1.5e11, 2.3e11, 7.8e11]),
                     torch.tensor([0.0, 0.032, 0.023]))
    print(f"{len(orbit.table)} planets, {orbit.table[:, 0].sum():.2e} kg")


report()
