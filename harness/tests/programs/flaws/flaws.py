"""Back ends `flaw_01` ... `flaw_20`, each with one wrong ATen operator, and `clean`. See truth.tsv."""
import torch
from torch._dynamo.backends.common import aot_autograd
from torch._functorch.aot_autograd import make_boxed_func

aten = torch.ops.aten


def _backend(target=None, wrong=None, when=lambda *a: True, phases=("forward", "backward")):
    def compiler(phase):
        class Run(torch.fx.Interpreter):
            def run_node(self, node):
                if node.op == "call_function" and node.target is target and phase in phases:
                    args, kwargs = self.fetch_args_kwargs_from_env(node)
                    if when(*args):
                        result = wrong(target, *args, **kwargs)
                        return result
                return super().run_node(node)

        return lambda graph, inputs: make_boxed_func(lambda *args: Run(graph).run(*args))

    return aot_autograd(fw_compiler=compiler("forward"), bw_compiler=compiler("backward"))


def _scaled(factor, output=None):
    def wrong(op, *args, **kwargs):
        result = op(*args, **kwargs)
        if output is None:
            return result * factor
        return tuple(r * factor if i == output and r is not None else r for i, r in enumerate(result))

    return wrong


def _drops_last_k(op, a, b):
    return op(a[..., :-1], b[..., :-1, :])


def _last_column_without_bias(op, bias, a, b):
    return op(torch.cat([bias[:-1], bias.new_zeros(1)]), a, b)


def _overwrites_repeats(op, grad, indices, rows, *rest):
    out = grad.new_zeros(rows, grad.shape[-1])
    for index, row in zip(indices.flatten().tolist(), grad.flatten(0, -2)):
        out[index] = row
    return out


BACKWARD = ("backward",)
clean = _backend()

# models/transformer.py
flaw_01 = _backend(aten.gelu.default, lambda op, x, **k: x * torch.sigmoid(1.702 * x))
flaw_02 = _backend(aten._softmax.default, lambda op, x, *r: op(x * 1.05, *r), lambda x, *r: x.shape[1] == 2)
flaw_03 = _backend(aten.native_layer_norm.default, lambda op, x, s, w, b, eps: op(x, s, w, b, 0.04))
flaw_04 = _backend(aten.addmm.default, _last_column_without_bias, lambda bias, a, b: a.shape[1] == 80)
flaw_05 = _backend(aten.triu.default, lambda op, x, diagonal=0: op(x, diagonal + 1))
flaw_06 = _backend(aten.rsqrt.default, _scaled(1.01))
flaw_07 = _backend(aten.bmm.default, _drops_last_k, lambda a, b: a.shape[-1] == 16)

# models/convnet.py
flaw_08 = _backend(aten.convolution.default, lambda op, x, w, *r: op(x, w.flip(-1), *r),
                   lambda x, w, b, stride, *r: stride[0] == 2)
flaw_09 = _backend(aten.avg_pool2d.default, lambda op, x, k, s, p, *r: op(x, k, s, p, False, True))
flaw_10 = _backend(aten.mean.dim, lambda op, x, *r: op(x, *r) * (16 / 15), lambda x, *r: x.shape[-2:] == (4, 4))
flaw_11 = _backend(aten.convolution_backward.default, _scaled(1.02, output=1),
                   lambda g, x, w, *r: w.shape[:2] == (8, 1), BACKWARD)
flaw_12 = _backend(aten.leaky_relu_backward.default, lambda op, g, x, slope, r: op(g, x, 0.01, r), phases=BACKWARD)
flaw_13 = _backend(aten.max_pool2d_with_indices_backward.default,
                   lambda op, g, *r: op(g, *r).transpose(-1, -2).contiguous(), phases=BACKWARD)
flaw_14 = _backend(aten.native_group_norm.default, _scaled(1.03, output=2),  # only the rstd saved for backward
                   lambda x, *r: x.shape[1] == 12)

# models/training.py
flaw_15 = _backend(aten.tanh_backward.default, lambda op, g, y: g * (1 - y.abs()),
                   lambda g, y: y.shape[-1] == 24, BACKWARD)
flaw_16 = _backend(aten.embedding_dense_backward.default, _overwrites_repeats, phases=BACKWARD)
flaw_17 = _backend(aten.mm.default, _drops_last_k, lambda a, b: a.shape == (40, 42), BACKWARD)
flaw_18 = _backend(aten.native_layer_norm_backward.default, _scaled(0.99, output=0), phases=BACKWARD)
flaw_19 = _backend(aten.softplus.default, lambda op, x, *r: op(x))
flaw_20 = _backend(aten.sum.dim_IntList, lambda op, x, *r: op(x[:-1], *r), lambda x, *r: x.shape == (42, 28), BACKWARD)
