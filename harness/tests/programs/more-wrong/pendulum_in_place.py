import argparse

import torch


@torch.compile(fullgraph=True)
def advance(state: dict, dt: float) -> None:
    state["omega"].sub_(9.81 * dt * torch.sin(state["theta"]))
    state["theta"].add_(dt * state["omega"])


def main(argv=None):
    parser = argparse.ArgumentParser(description="Swing some pendulums.")
    parser.add_argument("--steps", type=int, default=5)
    parser.add_argument("--dt", type=float, default=0.01)
    args = parser.parse_args(argv)
    phase_space = torch.zeros(2, 6)
    phase_space[0] = torch.linspace(0.1, 0.6, 6)
    for _ in range(args.steps):
        advance({"theta": phase_space[0], "omega": phase_space[1]}, args.dt)
    print("simulated", args.steps, "steps")


if __name__ == "__main__":
    raise SystemExit(main())
