"""`lockstep.check`, in a script as a user would write it. One script serves many assertions."""

import textwrap

PRELUDE = """
import json, random, threading, torch, lockstep
from toy_backends import right, wrong
from flaws import flaws

class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.norm = torch.nn.BatchNorm1d(4)
        self.block = torch.nn.Sequential(torch.nn.Linear(4, 4), torch.nn.LeakyReLU(0.2))

    def forward(self, x):
        return torch.dropout(self.block(self.norm(x.add_(1))), 0.3, True).sin()

def refusal(*args, **named):
    try:
        lockstep.check(*args, **named)
    except lockstep.LockstepError as error:
        return str(error)

torch.manual_seed(1)
model, x = Net(), torch.randn(8, 4)
"""


def run_script(project, text):
    project.write("user.py", PRELUDE + textwrap.dedent(text))
    done = project.run_python("user.py")
    assert done.returncode == 0, done.stderr
    assert project.processes() == []
    return done.stdout


def test_a_verdict_has_its_cause_and_leaves_all_as_it_was(project):
    printed = run_script(
        project,
        """
        x.share_memory_()
        torch.ones(700, 700).exp().sum()  # OpenMP's threads now run
        before = x.clone(), torch.get_rng_state(), random.getstate()
        assert lockstep.assert_conforms(model, x, backend="aot_eager").verdict == "conforms"

        report = lockstep.check(model, x, backend=flaws.flaw_12)  # wrong in backward alone
        assert not report and report.divergences[0].path.endswith(".grad")
        cause = report.cause
        assert (cause.operator, cause.module) == ("aten.leaky_relu_backward.default", "block.1")
        assert (cause.file, cause.line) == (__file__, 13)

        assert torch.equal(x, before[0]) and torch.equal(torch.get_rng_state(), before[1])
        assert random.getstate() == before[2]
        assert model.norm.num_batches_tracked == 0 and model.norm.weight.grad is None

        report = lockstep.check(lambda x, scale: model(x) * scale, x, scale=2, backend=wrong)
        print(report)
        assert "<iframe sandbox" in report._repr_html_() and "aten.sin" in report._repr_html_()
        assert "&lt;lambda&gt;" not in report._repr_html_()  # text once more, inside the frame
        report.save("saved/wave")
        """,
    )
    assert "user.py:39\n" in printed and "check.yaml" not in printed
    assert "cause: `aten.sin.default` at " in printed
    saved = ("run", "saved/wave.yaml", "--python", project.python, "--target")
    assert project.run(*saved, "torch:toy_backends:wrong").returncode == 1
    assert project.run(*saved, "torch:toy_backends:right").returncode == 0


def test_what_cannot_be_checked_never_conforms(project):
    run_script(
        project,
        """
        assert "args[1], a lock, cannot be copied" in refusal(max, x, threading.Lock())
        assert "no back end is registered as 'inducter'" in refusal(model, x, backend="inducter")
        report = lockstep.check(model, x[:, :3], backend="eager")
        assert report.verdict == "invalid" and "baseline raises RuntimeError" in report.reason
        report = lockstep.check(lambda n: n + 1, 1, backend="eager")
        assert not report and "nothing was compiled" in str(report)
        try:
            lockstep.assert_conforms(model, x, backend=wrong)
        except AssertionError as error:
            assert "diverges" in str(error)
        else:
            raise SystemExit("it passed")
        """,
    )


def test_a_bug_does_not_hide_in_what_was_compiled_before_or_in_a_training_step(project):
    run_script(
        project,
        """
        inner = torch.compile(model, backend=wrong)
        inner(x)
        assert lockstep.check(lambda x: inner(x), x, backend=wrong).verdict == "diverges"

        def step(x):
            loss = model(x).sum()
            loss.backward()
            return loss

        assert lockstep.check(step, x, backend="aot_eager").verdict == "conforms"
        cause = lockstep.check(step, x, backend=flaws.flaw_12).cause
        assert cause.operator == "aten.leaky_relu_backward.default"

        def counting():
            seen = []
            def count(x):
                seen.append(torch.compiler.is_compiling())
                return x + 1
            return count

        assert lockstep.check(Net().block, x, backend="onnxruntime").verdict == "conforms"
        dropped = lockstep.check(lambda x: x + torch.compiler.is_compiling(), x, backend="export")
        assert dropped.verdict == "diverges"

        report = lockstep.check(counting(), x, backend="eager")
        assert "seen" in report.divergences[0].path and report.cause.stage == "eager"
        """,
    )


def test_without_forks_a_new_python_gives_the_same_verdict(project):
    run_script(
        project,
        """
        report = lockstep.Checker(lambda *given: wrong(*given), fork=False).check(model, x)
        assert (report.cause.operator, report.cause.file) == ("aten.sin.default", __file__)
        assert model.norm.num_batches_tracked == 0
        """,
    )
