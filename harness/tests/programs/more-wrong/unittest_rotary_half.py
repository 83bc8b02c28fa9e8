import unittest

import torch


def rotate(x, angle):
    a, b = x.chunk(2, -1)
    s, c = angle.sin(), angle.cos()
    return torch.cat([a * c - b * s, a * s + b * c], -1)


class RotaryTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.rotate = staticmethod(torch.compile(rotate))

    def test_keeps_shape_and_dtype(self):
        for dtype in (torch.bfloat16, torch.float16):
            with self.subTest(dtype=dtype):
                x = torch.randn(4, 8).to(dtype) * 1e-3
                y = self.rotate(x, torch.linspace(0.6, 0.95, 4).to(dtype))
                self.assertEqual((y.shape, y.dtype), (x.shape, dtype))


if __name__ == "__main__":
    unittest.main()
