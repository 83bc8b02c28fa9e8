import torch

seen = {}


def check(function):
    try:
        seen[function.__name__] = function()
    except (RuntimeError, IndexError, TypeError, ValueError) as error:
        seen[function.__name__] = type(error).__name__


def leaf(*shape):
    return torch.arange(1.0, torch.Size(shape).numel() + 1).reshape(shape).clone().requires_grad_()


@check
def write_through_a_view_reaches_other_views():
    w, v = leaf(2, 3), leaf(3)
    base = w * 2
    column = base[:, 1]
    base[0].mul_(v)
    (column * column).sum().backward()
    return w, v, column


@check
def write_through_overlapping_windows_of_a_transpose():
    w = leaf(3, 4)
    base = (w + 0).t()
    windows = base.unfold(0, 2, 1)
    base[1:].sin_()
    windows.sum().backward()
    return w


@check
def plain_base_gains_history_from_its_view():
    base, w = torch.zeros(4), leaf(2)
    other = base[1:]
    base[::2] = w
    other.sum().backward()
    return w, base, other


@check
def write_to_a_view_of_a_leaf():
    leaf(3)[0].add_(1)


@check
def write_to_one_of_several_views():
    (leaf(4) * 1).split(2)[0].add_(1)


@check
def base_of_several_views_is_written():
    base = leaf(4) * 1
    first, _ = base.chunk(2)
    base.add_(1)
    return first * 2


@check
def view_made_without_grad_is_written_with_it():
    base = leaf(4) * 1
    with torch.no_grad():
        view = base[:2]
    view.add_(1)


@check
def saved_result_is_overwritten():
    result = leaf(2).exp()
    result.add_(1)
    result.sum().backward()


@check
def write_through_data_goes_unnoticed():
    w = leaf(2)
    result = w * w
    w.data.mul_(3)
    result.sum().backward()
    return w


@check
def second_pass_needs_no_saved_tensor():
    w = leaf(2)
    total = (w + 1).sum()
    total.backward()
    total.backward()
    return w


@check
def second_pass_through_a_product_with_a_number():
    total = (leaf(2) * 3).sum()
    total.backward()
    total.backward()


@check
def second_pass_through_a_quotient_by_a_number():
    total = (leaf(2) / 3).sum()
    total.backward()
    total.backward()


@check
def gradient_is_kept_or_copied():
    a, b, given = leaf(4), leaf(2, 2), torch.ones(2, 2)
    (a.view(2, 2) + b).backward(given)
    return a, b, given


@check
def gradients_of_two_views_share_memory():
    a, b = leaf(4), leaf(4)
    ((a.view(2, 2) + b.view(2, 2)) * 2).sum().backward()
    return a, b


@check
def gradient_takes_the_strides_of_its_leaf():
    w = torch.ones(2, 3).t().detach().requires_grad_()
    (w * torch.ones(3, 2)).sum().backward()
    return w


@check
def hooks_run_in_order_and_stay_behind_after_a_write():
    log, w = [], leaf(2)
    middle = w * 2
    middle.register_hook(lambda g: log.append(("middle", g.tolist())))
    middle.retain_grad()
    middle.mul_(5)
    w.register_hook(lambda g: g + 1)
    w.register_post_accumulate_grad_hook(lambda t: log.append(("leaf", t.grad.tolist())))
    middle.sum().backward()
    return log, middle


@check
def leaves_finish_in_order():
    log, leaves = [], [leaf(1) for _ in range(4)]
    for index, each in enumerate(leaves):
        each.register_hook(lambda g, index=index: log.append(index))
    (torch.cat(leaves[:3]) * leaves[3]).sum().backward()
    return log


@check
def second_derivative():
    w = leaf(3)
    (first,) = torch.autograd.grad((w.tanh() * w**3).sum(), w, create_graph=True)
    first.sum().backward()
    return w, first


@check
def only_some_inputs():
    a, b = leaf(2), leaf(2)
    middle = a * b
    (middle * 2).sum().backward(inputs=[middle, b])
    return a, b, middle


@check
def metadata_of_a_view_changes_in_place():
    w = leaf(2, 2)
    base = w * 1
    view = base[0]
    view.unsqueeze_(0)
    (view * 3).sum().backward()
    return w, view


@check
def resize_and_set():
    a, b = torch.arange(6.0), torch.zeros(2)
    window = a[2:4]
    window.resize_(2, 2)
    b.set_(window)
    return a, b, window, a._version, b._version


@check
def detach_shares_the_version_and_data_does_not():
    a = torch.zeros(2)
    a.detach().add_(1)
    a.data.add_(1)
    return a._version, a.detach()._base, a[:1]._base is a


@check
def indexing():
    t = torch.arange(24.0).reshape(2, 3, 4)
    rows, mask = torch.tensor([1, 0]), t[0] > 5
    return t[rows, :, rows], t[:, mask], t[..., None, 1], t[True], t[[0, 1], 1:], t[rows[0]], t[()]


@check
def assignment():
    t, w = torch.zeros(3, 4), leaf(4)
    t[0] = w
    t[1:, ::2] = 7
    t[t == 7] = -1
    t[[2], [1]] = torch.tensor([[5.0]])
    t[:, 3] += 1
    t.sum().backward()
    return t, w


@check
def number_assigned_to_an_expanded_view():
    t = torch.zeros(3)
    t.expand(2, 3)[:, 1] = 4
    return t


@check
def promotion():
    half, small = torch.ones(2).half(), torch.ones(2, dtype=torch.int8)
    wide = torch.tensor(2.0, dtype=torch.float64)
    return half * wide, small * wide, small + 300, 2 / small, 7 // small, 2**small, 1 - half


@check
def random_stream():
    torch.manual_seed(5)
    return torch.rand(3), torch.randn(3), torch.randn(19), torch.randperm(5), torch.rand(1).double()


@check
def autocast():
    w = leaf(2, 2)
    with torch.autocast("cpu", dtype=torch.bfloat16):
        product = torch.nn.functional.linear(w, w) + 1
    product.sum().backward()
    return w, product


@check
def decorated_method():
    class Holder:
        @torch.no_grad()
        def double(self, t):
            return t * 2

    return Holder().double(leaf(1))


@check
def custom_function_returns_its_input():
    class Flip(torch.autograd.Function):
        @staticmethod
        def forward(ctx, t, scale):
            ctx.scale = scale
            ctx.save_for_backward(t)
            return t, t * 2

        @staticmethod
        def backward(ctx, first, second):
            return first * ctx.scale + second + ctx.saved_tensors[0], None

    w = leaf(2)
    same, _ = Flip.apply(w, -3)
    same.sum().backward()
    return w, same


@check
def no_views_at_all():
    return leaf(0, 2).unbind()


@check
def swap():
    a, b = torch.nn.Parameter(torch.ones(2)), torch.zeros(3)
    a.note = "a"
    torch.utils.swap_tensors(a, b)
    return a, b


def second_derivative(function):
    scores = torch.tensor([[0.5, 1.0, -1.0], [2.0, 0.0, 0.25]], requires_grad=True)
    (first,) = torch.autograd.grad((function(scores, 1) ** 2).sum(), scores, create_graph=True)
    return torch.autograd.grad((first * scores).sum(), scores)


curvatures = [second_derivative(function) for function in (torch.softmax, torch.log_softmax)]


def can_write_view_of_newly_tracked_base(write, reads_history):
    base = torch.ones(2)
    view = base[:]
    base.mul_(torch.ones(2, requires_grad=True))
    if reads_history:
        assert view.grad_fn is not None
    try:
        write(view)
    except RuntimeError:
        return False
    return True


writable_views = [
    can_write_view_of_newly_tracked_base(write, reads_history)
    for write in (torch.zero_, lambda t: t.mul_(2), lambda t: t.copy_(torch.ones(2)), lambda t: t[0].add_(1))
    for reads_history in (False, True)
]
