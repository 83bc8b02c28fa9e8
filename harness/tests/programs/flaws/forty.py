"""An aot_autograd back end with forty planted flaws, each on its own ATen operator.

`all_flaws` has them all on, `no_flaws` none, and `only_<name>` one of `FLAWS`.
"""

import functools
import math
from collections.abc import Callable
from types import SimpleNamespace
from typing import NamedTuple

import torch
from torch._dynamo.backends.common import aot_autograd
from torch._functorch.aot_autograd import make_boxed_func

aten = torch.ops.aten


class Flaw(NamedTuple):
    kind: str
    operator: str
    when: Callable
    wrong: Callable


class Call(SimpleNamespace):
    """One call: arguments by schema name (`self` is `x`), the right result in `out`."""

    def __init__(self, op, args, kwargs, out):
        schema = op._schema.arguments
        named = {p.name: p.default_value for p in schema}
        named |= dict(zip((p.name for p in schema), args, strict=False)) | kwargs
        named = {"x" if k == "self" else k: v for k, v in named.items()}
        super().__init__(**named, _op=op, _named=named, out=out)

    def redo(self, **changes):
        named = self._named | changes
        return self._op(**{"self" if k == "x" else k: v for k, v in named.items()})


def _always(c):
    return True


def _floating(c):
    return c.x.is_floating_point()


def _forget(operator, **defaults):
    def when(c):
        return any(getattr(c, k) != v for k, v in defaults.items())

    return operator, when, lambda c: c.redo(**defaults)


def _pool_gradient_overwrites(c):
    grad = c.out.new_zeros(c.out.shape).flatten(-2)
    index, source = c.indices.flatten(-2), c.grad_output.flatten(-2)
    return grad.scatter(-1, index, source).view(c.out.shape)


def _drop_tail(c):
    x = c.x.clone()
    x[..., x.shape[-1] // 8 * 8 :] = 0
    return c.redo(x=x)


def _last_argmax(c):
    x, dim = (c.x.flatten(), 0) if c.dim is None else (c.x, c.dim)
    last = x.shape[dim] - 1 - x.flip(dim).argmax(dim)
    return last.reshape(c.out.shape)


def _nan_sorts_lowest(c):
    key = c.x.masked_fill(c.x.isnan(), -math.inf)
    order = c.redo(x=key)[1]
    spoilt = c.x.isnan().any(c.dim, keepdim=True)
    order = torch.where(spoilt, order, c.out[1])
    return c.x.gather(c.dim, order), order


# kind -> name -> (operator, when it is wrong, what it then returns)
_RULES = {
    "argument": {
        "addmm_beta": _forget("addmm.default", beta=1),
        "avg_pool_count_pad": _forget("avg_pool2d.default", count_include_pad=True),
        "index_add_alpha": _forget("index_add.default", alpha=1),
        "searchsorted_side": _forget("searchsorted.Tensor", right=False, side=None),
        "var_correction": _forget("var.correction", correction=None),
        "smooth_l1_beta": _forget("smooth_l1_loss.default", beta=1.0),
        "group_norm_eps": _forget("native_group_norm.default", eps=1e-5),
        "solve_unit_diagonal": _forget("linalg_solve_triangular.default", unitriangular=False),
    },
    "gradient": {
        "elu_grad_alpha": (
            "elu_backward.default",
            lambda c: not c.is_result,
            lambda c: c.redo(alpha=1),
        ),
        "conv_grad_bias_mean": (
            "convolution_backward.default",
            lambda c: c.output_mask[2] and len(c.input) > 1,
            lambda c: (*c.out[:2], c.out[2] / len(c.input)),
        ),
        "layer_norm_grad_weight": (
            "native_layer_norm_backward.default",
            lambda c: c.weight is not None,
            lambda c: c.redo(weight=torch.ones_like(c.weight)),
        ),
        "reflection_pad_grad_cropped": (
            "reflection_pad2d_backward.default",
            _always,
            lambda c: aten.constant_pad_nd(c.grad_output, [-p for p in c.padding]),
        ),
        "embedding_grad_repeats": (
            "embedding_dense_backward.default",
            _always,
            lambda c: c.redo(scale_grad_by_freq=True),
        ),
        "huber_grad_unclipped": (
            "huber_loss_backward.default",
            _always,
            lambda c: c.redo(delta=math.inf),
        ),
        "log_softmax_grad_dim": (
            "_log_softmax_backward_data.default",
            lambda c: c.output.dim() > 1 and c.dim % c.output.dim() != c.output.dim() - 1,
            lambda c: c.redo(dim=-1),
        ),
        "max_pool_grad_overlap": (
            "max_pool2d_with_indices_backward.default",
            _always,
            _pool_gradient_overwrites,
        ),
    },
    "shape": {
        "sum_vector_tail": (
            "sum.dim_IntList",
            lambda c: (
                c.x.dim() > 0
                and c.x.shape[-1] > 16
                and c.x.shape[-1] % 8
                and list(c.dim or ()) in ([-1], [c.x.dim() - 1])
            ),
            _drop_tail,
        ),
        "bmm_transposed_square": (
            "bmm.default",
            lambda c: c.mat2.shape[1] == c.mat2.shape[2] > 1 and c.mat2.mT.is_contiguous(),
            lambda c: c.redo(mat2=c.mat2.mT),
        ),
        "conv_depthwise_flipped": (
            "convolution.default",
            lambda c: not c.transposed and c.groups == c.input.shape[1] > 1,
            lambda c: c.redo(weight=c.weight.flip(-1)),
        ),
        "roll_storage_offset": (
            "roll.default",
            lambda c: c.x.storage_offset() > 0,
            lambda c: c.redo(x=c.x.as_strided(c.x.shape, c.x.stride(), 0)),
        ),
        "tril_tall": (
            "tril.default",
            lambda c: c.x.shape[-2] > c.x.shape[-1],
            lambda c: c.redo(diagonal=c.diagonal + c.x.shape[-1] - c.x.shape[-2]),
        ),
        "antialias_mixed_scale": (
            "_upsample_bilinear2d_aa.default",
            lambda c: c.out.shape[-2] >= c.x.shape[-2] and c.out.shape[-1] < c.x.shape[-1],
            lambda c: aten.upsample_bilinear2d(
                c.x, c.output_size, c.align_corners, c.scales_h, c.scales_w
            ),
        ),
        "adaptive_pool_channels_last": (
            "adaptive_max_pool2d.default",
            lambda c: (
                not c.x.is_contiguous() and c.x.is_contiguous(memory_format=torch.channels_last)
            ),
            lambda c: c.redo(x=c.x.permute(0, 2, 3, 1).reshape(c.x.shape)),
        ),
        "gather_narrow_index": (
            "gather.default",
            lambda c: (
                c.x.dim() == c.index.dim() == 2
                and c.dim % 2 == 0
                and c.index.shape[1] < c.x.shape[1]
            ),
            lambda c: c.redo(
                x=c.x.flatten()[: len(c.x) * c.index.shape[1]].view(len(c.x), c.index.shape[1])
            ),
        ),
    },
    "dtype": {
        "cumsum_int8_wraps": (
            "cumsum.default",
            lambda c: c.x.dtype == torch.int8 and c.dtype is None,
            lambda c: c.out.to(torch.int8),
        ),
        "maximum_uint8_signed": (
            "maximum.default",
            lambda c: c.x.dtype == c.other.dtype == torch.uint8,
            lambda c: c.redo(x=c.x.to(torch.int8), other=c.other.to(torch.int8)),
        ),
        "cast_float16_rounds": (
            "_to_copy.default",
            lambda c: c.x.dtype == torch.float16 and c.out.dtype in (torch.int32, torch.int64),
            lambda c: c.redo(x=c.x.round()),
        ),
        "remainder_int32_sign": (
            "remainder.Tensor",
            lambda c: c.out.dtype == torch.int32,
            lambda c: c.x.fmod(c.other),
        ),
        "mean_bfloat16_count": (
            "mean.dim",
            lambda c: c.x.dtype == torch.bfloat16 and c.x.numel() > c.out.numel() > 0,
            lambda c: c.out / (1 - c.out.numel() / c.x.numel()),
        ),
        "scatter_add_bool_xor": (
            "scatter_add.default",
            lambda c: c.x.dtype == torch.bool,
            lambda c: c.redo(x=c.x.long(), src=c.src.long()) % 2,
        ),
        "digamma_float64_reflection": (
            "digamma.default",
            lambda c: c.x.dtype == torch.float64,
            lambda c: c.redo(x=torch.where(c.x < 0, 1 - c.x, c.x)),
        ),
        "pad_int64_value": (
            "constant_pad_nd.default",
            lambda c: c.x.dtype == torch.int64,
            lambda c: c.redo(value=0),
        ),
    },
    "boundary": {
        "argmax_tie": ("argmax.default", lambda c: c.x.dim() > 0, _last_argmax),
        "round_half": (
            "round.default",
            _floating,
            lambda c: torch.where(c.x.frac().abs() == 0.5, c.x.trunc() + c.x.sign(), c.out),
        ),
        "xlogy_zero": (
            "xlogy.Tensor",
            _always,
            lambda c: c.out.masked_fill((c.x == 0) & (c.other == 0), math.nan),
        ),
        "logsumexp_infinite": (
            "logsumexp.default",
            _floating,
            lambda c: c.out.masked_fill(c.out.isinf(), math.nan),
        ),
        "sort_nan": ("sort.default", lambda c: _floating(c) and c.x.dim() > 0, _nan_sorts_lowest),
        "clamp_nan": (
            "clamp.default",
            lambda c: _floating(c) and c.min is not None,
            lambda c: c.redo(x=c.x.masked_fill(c.x.isnan(), -math.inf)),
        ),
        "abs_integer_min": (
            "abs.default",
            lambda c: c.x.dtype in (torch.int8, torch.int16, torch.int32, torch.int64),
            lambda c: c.out.masked_fill(c.out < 0, torch.iinfo(c.x.dtype).max),
        ),
        "copysign_negative_zero": (
            "copysign.Tensor",
            _always,
            lambda c: torch.where(torch.as_tensor(c.other == 0), c.out.abs(), c.out),
        ),
    },
}

FLAWS = {
    name: Flaw(kind, f"aten.{operator}", when, wrong)
    for kind, rules in _RULES.items()
    for name, (operator, when, wrong) in rules.items()
}


def _like(right, wrong):
    """The wrong values in the right result's shape, dtype and strides."""
    if isinstance(right, (tuple, list)):
        return tuple(map(_like, right, wrong))
    if right is None:
        return None
    return right.new_empty_strided(right.shape, right.stride()).copy_(wrong)


class _Interpreter(torch.fx.Interpreter):
    def __init__(self, gm, flaws):
        super().__init__(gm)
        self.flaws = flaws
        self.extra_traceback = False

    def call_function(self, target, args, kwargs):
        out = target(*args, **kwargs)
        flaw = self.flaws.get(str(target))
        if flaw is None:
            return out
        call = Call(target, args, kwargs, out)
        try:
            return _like(out, flaw.wrong(call)) if flaw.when(call) else out
        except (RuntimeError, IndexError, TypeError, ZeroDivisionError):
            return out  # A flaw is silent: a call its rule cannot handle stays right.


@functools.cache
def _backend(label, *names):
    def compiler(backward):
        chosen = (FLAWS[name] for name in names)
        flaws = {f.operator: f for f in chosen if backward or f.kind != "gradient"}
        return lambda gm, _: make_boxed_func(lambda *args: _Interpreter(gm, flaws).run(*args))

    def backend(gm, example_inputs):
        aot = aot_autograd(fw_compiler=compiler(False), bw_compiler=compiler(True))
        return aot(gm, example_inputs)

    backend.__name__ = backend.__qualname__ = label
    return backend


all_flaws = _backend("all_flaws", *FLAWS)
no_flaws = _backend("no_flaws")


def __getattr__(attribute):
    name = attribute.removeprefix("only_")
    if name != attribute and name in FLAWS:
        return _backend(attribute, name)
    raise AttributeError(f"module {__name__!r} has no attribute {attribute!r}")
