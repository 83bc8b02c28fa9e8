"""Tests of worker/operators that run inside PyTorch's Python, for end_to_end/test_operators.py."""

import random
import re
import unittest

import torch
from lockstep.worker.operators import databases
from lockstep.worker.operators.contracts import IllPosedError
from lockstep.worker.operators.data import Data
from lockstep.worker.operators.posedness import examine, objection_to
from lockstep.worker.operators.rehearsal import run_eagerly
from lockstep.worker.operators.rota import Rota
from lockstep.worker.operators.selection import Selection
from lockstep.worker.operators.service import Service
from lockstep.worker.operators.variations import laid_out
from lockstep.worker.operators.workshop import Workshop, helpers
from lockstep.worker.operators.writer import ALL_PIECES, Writer
from torch.utils._pytree import tree_leaves

PROGRAM = """
import torch
from torch import inf, nan, tensor
F = torch.nn.functional

@torch.compile
def operation(x):
    return {}

results = operation({})
"""

# What is ill posed, and beside it the nearest program that is not: a bug there is still sought.
PAIRS = {
    "tie": [
        ("x.max(0)", "tensor([2., 1, 2])"),
        ("x.max(0)[0], x.argmax(), x.sort(stable=True)", "tensor([2., 1, 2])"),
    ],
    "rounding": [
        ("x.sqrt().square().floor()", "tensor([2., 3, 5, 7])"),
        ("x.mul(2).floor(), x.relu(), x == 0.1", "tensor([0., 0.5, 0.1])"),
    ],
    "depends on": [
        ("x.minimum(-x).rsqrt()", "tensor([0.])"),
        ("x.minimum(-x), x.minimum(x).rsqrt(), (-x).rsqrt()", "tensor([0.])"),
    ],
    "weighted sum": [
        ("F.interpolate(x[None, None], (1, 4), mode='bilinear')", "tensor([[1, 0]]).byte()"),
        ("F.interpolate(x[None, None], (1, 4), mode='bilinear')", "tensor([[8, 0]]).byte()"),
    ],
    "uninitialised": [
        ("torch.empty_like(x)", "torch.ones(3)"),
        ("torch.empty_like(x).copy_(x)", "torch.ones(3)"),
    ],
    "uninitialised memory": [
        ("torch.empty_like(x).nan_to_num().std()", "torch.ones(3)"),
        ("torch.empty_like(x).zero_().std()", "torch.ones(3)"),
    ],
    "or uninitialised": [
        ("torch.empty_like(x) * 0", "torch.ones(3)"),
        ("torch.addmv(torch.empty_like(x), torch.eye(3), x, beta=0)", "torch.ones(3)"),
    ],
    "twice": [
        ("torch.zeros(3).index_put((x,), tensor([1., 2]))", "tensor([2, -1])"),
        ("torch.zeros(3).index_put((x,), tensor([1., 2]), True)", "tensor([2, -1])"),
    ],
    "not sorted": [
        ("torch.bucketize(x, x)", "tensor([2., 1])"),
        ("torch.bucketize(x, x)", "tensor([1., 1, 2])"),
    ],
    "searches a sequence": [
        ("torch.searchsorted(x, x, sorter=tensor([0, 1]))", "tensor([2., 1])"),
        ("torch.searchsorted(x, x, sorter=tensor([1, 0]))", "tensor([2., 1])"),
    ],
    "skips a check": [
        ("torch._segment_reduce(torch.ones(9), 'sum', lengths=x, unsafe=True)", "tensor([2, 6])"),
        ("torch._segment_reduce(torch.ones(8), 'sum', lengths=x, unsafe=True)", "tensor([2, 6])"),
    ],
    "cannot hold": [
        ("x.to(torch.int8)", "tensor([128., nan])"),
        ("x.to(torch.int8)", "tensor([127.5, -128])"),
    ],
    "an integer that cannot hold": [
        ("x.long()", "tensor([2.0**63])"),
        ("x.long()", "tensor([-(2.0**63), 1.5])"),
    ],
    "squares overflow": [
        ("torch.std_mean(x, correction=0)", "torch.full((67,), -1e308, dtype=torch.float64)"),
        ("x.acosh(), x.amax(), (1 / x).std()", "tensor([1e300, 1e200], dtype=torch.float64)"),
    ],
    "infinities": [
        ("F.batch_norm(x, torch.zeros(1), torch.ones(1), training=True)", "tensor([[1], [inf]])"),
        ("x.sum(), (-x).softmax(0), x - x", "tensor([[1], [inf]])"),
    ],
    "combines infinities": [
        ("F.interpolate(x, 2, mode='bilinear')", "torch.full((1, 1, 4, 5), inf)"),
        ("F.interpolate(x, 2, mode='nearest')", "torch.full((1, 1, 4, 5), inf)"),
    ],
    "zero by symmetry": [
        ("torch.fft.rfft(x)", "tensor([nan, 1])"),
        ("torch.fft.rfft(x.nan_to_num()), x.sum()", "tensor([nan, 1])"),
    ],
    "view of memory": [
        ("x.clone().unbind(0)", "torch.ones(3, 3).t()"),
        ("x.unbind(0), x.clone().t()", "torch.ones(3, 3).t()"),
    ],
    "addresses memory": [
        ("(x + 1).as_strided((2,), (2,)).clone()", "torch.ones(4)"),
        ("x.as_strided((2,), (2,), 0).clone()", "torch.arange(8.)[4:]"),
    ],
    "a result is a view": [
        ("(x + 1)[:, :2]", "torch.ones(3, 3)"),
        ("x.flip(0)", "torch.ones(5, 0, 5)"),
    ],
    "that the compiler lays out": [
        ("(x / 4).chunk(2, 1)", "torch.ones(2, 2).t()"),
        ("(x / 4).chunk(2, 0), x.chunk(2, 1)", "torch.ones(2, 2)"),
    ],
    "two results": [
        ("torch.aminmax(torch.ones(3, 2), dim=0, out=(x, x))", "torch.ones(2)"),
        ("torch.aminmax(torch.ones(3, 2), dim=0, out=(x, x + 1)), x.add_(x)", "torch.ones(2)"),
    ],
    "for want of precision": [
        ("torch.ops.aten.soft_margin_loss_backward(x[0], -x, x * 40, 1)", "tensor([3.])"),
        ("torch.ops.aten.soft_margin_loss_backward(x[0], -x, x, 1), (-x).sqrt()", "tensor([3.])"),
    ],
    "only for want of precision": [
        ("torch.ops.aten.soft_margin_loss_backward(x[0], -x, x * 40, 1)", "tensor([3., nan])"),
        ("torch.ops.aten.soft_margin_loss_backward(x[0], -x, x, 1), x % inf", "tensor([3., nan])"),
    ],
    "divides or multiplies": [
        ("x.prod()", "tensor([nan, 2], requires_grad=True)"),
        ("x.detach().prod(), x[1:].prod()", "tensor([nan, 0, 2], requires_grad=True)"),
    ],
    "a complex infinity": [
        ("x / (x - x)", "tensor([1 + 0j])"),
        ("(x - x).log().real, x / x", "tensor([1 + 0j])"),
    ],
    "two answers": [
        ("torch.ops.aten.hardtanh_backward(x.isnan().float(), x, -1, 1)", "tensor([nan])"),
        ("torch.ops.aten.smooth_l1_loss_backward(x.isnan().float(), x, x, 0, 1)", "tensor([nan])"),
    ],
    "a tie": [
        ("F.adaptive_max_pool1d(x, 1, True)", "tensor([[nan, nan]])"),
        ("F.adaptive_max_pool1d(x, 1, True)", "tensor([[1, nan]])"),
    ],
    "a tie or": [
        ("F.max_pool1d(x, 2, return_indices=True)", "tensor([[nan, nan]])"),
        ("F.max_pool1d(x, 2), F.max_pool1d(x, 1, return_indices=True)", "tensor([[nan, nan]])"),
    ],
    "a result depends": [
        ("x.log().signbit()", "tensor([-1.])"),
        ("x.log(), x.signbit(), (-x).signbit()", "tensor([-1., nan])"),
    ],
    "its statistics": [
        ("F.batch_norm(torch.eye(2), x + 1, x, None, x, True)", "torch.ones(2)"),
        ("F.batch_norm(torch.eye(2), x + 1, x + 1, x, x, True)", "torch.ones(2)"),
    ],
    "memory that it reads": [
        ("x[0].add_(x[:, 1])", "torch.ones(3, 3)"),
        ("F.pad(x, (1, 1), 'circular')", "torch.ones(1, 1, 4)"),
    ],
    "as_strided addresses": [
        ("(x + 1).as_strided((2,), (2,)).clone()", "torch.ones(8)"),
        ("x.stft(4, window=x[:4], return_complex=True)", "torch.ones(8)"),
    ],
    "draws numbers": [
        ("torch.rand_like(x), torch.rand_like(x)", "torch.ones(3)"),
        ("F.dropout(x)", "torch.ones(3)"),
    ],
}


class Posedness(unittest.TestCase):
    def test_each_rule_objects_to_its_program_and_not_to_the_neighbour(self):
        for words, (ill, well) in PAIRS.items():
            with self.subTest(words):
                self.assertIn(words, objection_to(PROGRAM.format(*ill)))
                examine(PROGRAM.format(*well), {})
                with self.assertRaisesRegex(IllPosedError, "too many"):  # so it ran some
                    examine(PROGRAM.format(*well), {}, most_operators=0)

    def test_a_body_of_many_operators_is_given_up_but_may_still_be_reduced(self):
        long = PROGRAM.format("[x + 1 for _ in range(601)]", "torch.ones(2)")
        with self.assertRaisesRegex(IllPosedError, "too many"):
            examine(long, {})
        self.assertEqual(objection_to(long), "")


REQUEST = {"attempt": 0, "avoided": {}, "shares": {}, "familiar": [], "is_steered": False}


class Diets(unittest.TestCase):
    def test_a_program_and_its_consumers_keep_to_what_is_familiar(self):
        features = ["operator", "graph.consumer"]
        service = Service({"seed": 0, "features": features, "weights": {}, "wrap": ""})
        called = set()
        for index in range(8):
            request = {**REQUEST, "index": index, "familiar": ["operator.sin", "operator.erf"]}
            body = service.answer(request)["program"].partition("def operation")[2]
            called.update(re.findall(r"torch\.(\w+)\(", body.partition("return")[0]))
        self.assertEqual(called, {"sin", "erf"})


class Bundles(unittest.TestCase):
    def test_each_part_gives_the_results_that_its_paths_name(self):
        settings = {"seed": 0, "features": ["operator", "variation", "graph.shared"], "weights": {}}
        service = Service({**settings, "wrap": "", "most_bodies": 12})
        compared = 0
        for index in range(6):
            bundle = service.answer({**REQUEST, "index": index})
            whole = run_eagerly(bundle["program"], {})
            for part in bundle["parts"]:
                alone = run_eagerly(part["program"], {})["results"]
                if not torch.equal(torch.get_rng_state(), torch.manual_seed(0).get_state()):
                    continue
                named = [eval(x, whole) for x in part["paths"] if x.startswith("results")]
                for pair in zip(tree_leaves(named), tree_leaves(alone)):
                    self.assertEqual(*map(repr, pair))
                    compared += 1
        self.assertGreater(compared, 30)


class Turns(unittest.TestCase):
    def test_a_first_draw_follows_the_weights(self):
        draw = random.Random(0)
        firsts = [Rota().next("", "ab", [3, 1], draw) for _ in range(2000)]
        self.assertAlmostEqual(firsts.count("a") / 2000, 0.75, delta=0.03)

    def test_two_rounds_leave_out_next_to_nothing(self):
        rota, draw = Rota(), random.Random(0)
        weights = [1] * 200 + [5]
        drawn = [rota.next("", range(201), weights, draw) for _ in range(410)]
        self.assertGreater(len(set(drawn)), 197)  # by chance alone, about 172
        self.assertAlmostEqual(drawn.count(200), 10, delta=2)


class Layouts(unittest.TestCase):
    def test_other_values_lie_before_an_offset(self):
        shop = Workshop(random.Random(0), [], {})
        data = laid_out(Data((), (2.5,), torch.float32), shop)
        tensor = eval(data.text(), helpers)
        self.assertEqual(tensor.as_strided((2,), (1,), 0).tolist(), [1, 2.5])


class Pieces(unittest.TestCase):
    def test_each_is_drawn_when_it_is_named(self):
        """The writer takes back whatever raises, so a broken piece would only go missing."""
        subjects = [*databases.operators(), *databases.layers()]
        for name in sorted({piece.name for piece in ALL_PIECES}):
            with self.subTest(name):
                settings = {"features": [name], "weights": {}, "wrap": "", "most_bodies": 6}
                selection = Selection(settings, subjects, ALL_PIECES)
                drafts = (Writer(selection, random.Random(i)).program() for i in range(20))
                self.assertTrue(any(name in draft.features for draft in drafts))


class Cells(unittest.TestCase):
    def test_no_sample_is_empty(self):
        subjects = [x for x in databases.operators() if x.name == "operator.add"]
        selection = Selection({"features": [], "weights": {}, "wrap": ""}, subjects, ALL_PIECES)
        given = subjects[0]._info.sample_inputs("cpu", torch.float32)
        self.assertIn(0, [sample.input.numel() for sample in given])
        for seed in range(40):
            writer = Writer(selection, random.Random(seed))
            draft = writer.varied(subjects[0], torch.float32, [])
            self.assertNotIn(0, [size for x in draft.inputs.values() for size in x.shape])

    def test_operators_have_names_of_their_own_and_calls_that_run(self):
        service = Service({"seed": 0, "features": [], "weights": {}, "wrap": ""})
        request = {"dtype": "float32", "attempt": 0, "samples": 1}
        for name, call in {
            "safe_softmax": "aten._safe_softmax",
            "special_polygamma": "torch.special.polygamma(",
            "signal_exponential": "windows.exponential(",
            "exponential": ".exponential_(",
            "quantile": "torch.quantile(",
        }.items():
            self.assertIn(call, service.answer({**request, "cell": name})["together"])


if __name__ == "__main__":
    unittest.main()
