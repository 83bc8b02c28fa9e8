import pytest
import torch


@pytest.fixture(scope="module")
def window():
    def make(t, kind):
        if kind == "sine":
            return torch.sin(torch.pi * t).abs()
        return 1 - (2 * t - 1).abs()

    return torch.compile(make)


@pytest.mark.parametrize("kind", ["triangle", "sine"])
def test_window_is_bounded(window, kind, tmp_path):
    w = window(torch.linspace(0, 1, 9), kind)
    torch.save(w, tmp_path / "window.pt")
    assert 0 <= w.min() and w.max() <= 1
