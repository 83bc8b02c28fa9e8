"""A test that compiles. It looks only at shapes; Lockstep compares the rest."""

import torch


def test_gradient_has_the_shape_of_the_weight():
    layer = torch.nn.Linear(8, 2)
    torch.compile(layer, backend="aot_eager")(torch.randn(4, 8)).sum().backward()
    assert layer.weight.grad.shape == layer.weight.shape
