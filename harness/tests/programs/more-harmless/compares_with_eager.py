import torch


def block(x):
    return torch.nn.functional.layer_norm(torch.nn.functional.silu(x) * 1.7, (96,))


x = torch.randn(8, 96)
expected, actual = block(x), torch.compile(block)(x)
error = (expected - actual).abs()
worst = error.max().item()
identical = torch.equal(expected, actual)
mismatches = int((expected != actual).sum())
print(f"max error {worst:.3e} at {error.argmax().item()}; {mismatches} differ; bitwise equal: {identical}")
torch.testing.assert_close(actual, expected)
