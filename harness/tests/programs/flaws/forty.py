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


def _is(dtype):
    return lambda c: c.x.dtype == dtype


def _as_if_dense(x):
    return x.as_strided(x.shape, torch.empty(x.shape, device="meta").stride())


def _is_channels_last(x):
    return not x.is_contiguous() and x.is_contiguous(memory_format=torch.channels_last)


def _per_channel(vector, x):
    return vector.reshape(-1, *[1] * (x.dim() - 2))


def _unfold_overwriting(c):
    grad = c.out.new_zeros(c.out.shape)
    dim = c.dim % grad.dim()
    windows = grad.unfold(dim, c.size, c.step)
    for i in range(windows.size(dim)):
        windows.select(dim, i).copy_(c.grad_in.select(dim, i))
    return grad


def _pool_fixed_window(c):
    window = [n // m for n, m in zip(c.x.shape[-2:], c.output_size, strict=True)]
    rows, columns = c.output_size
    return aten.avg_pool2d(c.x, window)[..., :rows, :columns]


def _norm_last_dim(c):
    y = torch.nn.functional.layer_norm(c.input, c.input.shape[-1:], eps=c.eps)
    y = y if c.weight is None else y * c.weight
    return y if c.bias is None else y + c.bias, *c.out[1:]


def _trace_wrapping(c):
    return c.x.flatten()[:: c.x.size(1) + 1].sum()


def _prod_without_tail(c):
    return c.redo(x=c.x.narrow(c.dim, 0, c.x.size(c.dim) // 8 * 8))


def _last_of_ties(c):
    values, indices = c.redo(x=c.x.flip(c.dim))
    return values, c.x.size(c.dim) - 1 - indices


# kind -> name -> (operator, when it is wrong, what it then returns)
_RULES = {
    "argument": {
        "addcdiv_value": _forget("addcdiv.default", value=1),
        "bce_logits_pos_weight": _forget(
            "binary_cross_entropy_with_logits.default", pos_weight=None
        ),
        "scatter_reduce_include_self": _forget("scatter_reduce.two", include_self=True),
        "index_put_accumulate": _forget("index_put.default", accumulate=False),
        "grid_sample_padding_mode": _forget("grid_sampler_2d.default", padding_mode=0),
        "cholesky_upper": _forget("linalg_cholesky_ex.default", upper=False),
        "nan_to_num_neginf": _forget("nan_to_num.default", neginf=None),
        "max_pool3d_dilation": (
            "max_pool3d_with_indices.default",
            lambda c: any(d != 1 for d in c.dilation),
            lambda c: [
                t[..., : c.out[0].size(-3), : c.out[0].size(-2), : c.out[0].size(-1)]
                for t in c.redo(dilation=[1, 1, 1])
            ],
        ),
    },
    "gradient": {
        "softplus_grad_beta": (
            "softplus_backward.default",
            lambda c: c.beta != 1,
            lambda c: c.out * c.beta,
        ),
        "hardtanh_grad_at_bounds": (
            "hardtanh_backward.default",
            _always,
            lambda c: c.grad_output.where((c.x >= c.min_val) & (c.x <= c.max_val), 0),
        ),
        "batch_norm_eval_grad_weight": (
            "native_batch_norm_backward.default",
            lambda c: not c.train and c.weight is not None,
            lambda c: (
                c.grad_out * _per_channel((c.running_var + c.eps).rsqrt(), c.input),
                *c.out[1:],
            ),
        ),
        "mse_grad_batch_mean": (
            "mse_loss_backward.default",
            lambda c: c.reduction == 1 and c.x.dim() > 1,
            lambda c: c.redo(reduction=2) / c.x.size(0),
        ),
        "nll_grad_counts_ignored": (
            "nll_loss_backward.default",
            lambda c: c.reduction == 1 and (c.target == c.ignore_index).any(),
            lambda c: c.redo(total_weight=c.total_weight + (c.target == c.ignore_index).sum()),
        ),
        "unfold_grad_overlap": (
            "unfold_backward.default",
            lambda c: c.step < c.size,
            _unfold_overwriting,
        ),
        "diagonal_grad_dim_order": (
            "diagonal_backward.default",
            lambda c: c.dim1 % c.out.dim() > c.dim2 % c.out.dim(),
            lambda c: c.redo(dim1=c.dim2, dim2=c.dim1),
        ),
        "avg_pool3d_grad_counts_pad": _forget(
            "avg_pool3d_backward.default", count_include_pad=True
        ),
    },
    "shape": {
        "mv_strided_vector": (
            "mv.default",
            lambda c: c.vec.stride(0) > 1,
            lambda c: c.redo(vec=_as_if_dense(c.vec)),
        ),
        "inverse_column_major": (
            "linalg_inv_ex.default",
            lambda c: not c.A.is_contiguous() and c.A.mT.is_contiguous(),
            lambda c: c.redo(A=c.A.mT),
        ),
        "pixel_shuffle_channels_last": (
            "pixel_shuffle.default",
            lambda c: _is_channels_last(c.x),
            lambda c: c.redo(x=_as_if_dense(c.x)),
        ),
        "adaptive_avg_pool_uneven": (
            "_adaptive_avg_pool2d.default",
            lambda c: any(n % m for n, m in zip(c.x.shape[-2:], c.output_size, strict=True)),
            _pool_fixed_window,
        ),
        "layer_norm_many_dims": (
            "native_layer_norm.default",
            lambda c: len(c.normalized_shape) > 1,
            _norm_last_dim,
        ),
        "trace_tall": ("trace.default", lambda c: c.x.size(0) > c.x.size(1), _trace_wrapping),
        "prod_vector_tail": (
            "prod.dim_int",
            lambda c: c.x.size(c.dim) > 8 and c.x.size(c.dim) % 8,
            _prod_without_tail,
        ),
        "index_select_storage_offset": (
            "index_select.default",
            lambda c: c.x.storage_offset() > 0,
            lambda c: c.redo(x=c.x.as_strided(c.x.shape, c.x.stride(), 0)),
        ),
    },
    "dtype": {
        "floor_divide_int32_truncates": (
            "floor_divide.default",
            lambda c: c.out.dtype == torch.int32,
            lambda c: torch.div(c.x, c.other, rounding_mode="trunc"),
        ),
        "right_shift_int8_logical": (
            "bitwise_right_shift.Tensor",
            lambda c: c.out.dtype == torch.int8,
            lambda c: c.redo(x=c.x.to(torch.uint8)),
        ),
        "sub_uint8_saturates": (
            "sub.Tensor",
            lambda c: c.out.dtype == torch.uint8,
            lambda c: c.redo(x=c.x.int()).clamp(0, 255),
        ),
        "hypot_half_overflows": (
            "hypot.default",
            lambda c: c.out.dtype == torch.float16,
            lambda c: (c.x * c.x + c.other * c.other).sqrt(),
        ),
        "erfc_double_as_float": (
            "erfc.default",
            _is(torch.float64),
            lambda c: c.redo(x=c.x.float()),
        ),
        "vdot_complex_no_conj": (
            "vdot.default",
            _is(torch.complex64),
            lambda c: torch.dot(c.x, c.other),
        ),
        "not_bool_as_byte": (
            "bitwise_not.default",
            _is(torch.bool),
            lambda c: c.redo(x=c.x.to(torch.uint8)),
        ),
        "amin_int64_as_int32": ("amin.default", _is(torch.int64), lambda c: c.redo(x=c.x.int())),
    },
    "boundary": {
        "relu_drops_nan": ("relu.default", _floating, lambda c: c.out.masked_fill(c.x.isnan(), 0)),
        "atan2_negative_axis": (
            "atan2.default",
            _always,
            lambda c: c.out.masked_fill((c.x == 0) & (c.other < 0), 0),
        ),
        "logaddexp_equal_infinities": (
            "logaddexp.default",
            _floating,
            lambda c: c.out.masked_fill(c.x.isinf() & (c.x == c.other), math.nan),
        ),
        "entr_at_zero": (
            "special_entr.default",
            _always,
            lambda c: c.out.masked_fill(c.x == 0, math.nan),
        ),
        "min_last_of_ties": ("min.dim", _always, _last_of_ties),
        "threshold_at_threshold": (
            "threshold.default",
            _always,
            lambda c: torch.where(c.x == c.threshold, c.x, c.out),
        ),
        "histc_drops_top_edge": (
            "histc.default",
            lambda c: c.min < c.max,
            lambda c: c.redo(x=c.x[c.x != c.max]),
        ),
        "pow_zero_to_zero": (
            "pow.Tensor_Tensor",
            _always,
            lambda c: c.out.masked_fill((c.x == 0) & (c.exponent == 0), 0),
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
