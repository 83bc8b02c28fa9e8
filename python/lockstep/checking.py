"""Checks one call of a live function or model."""

from __future__ import annotations

import dataclasses
import json
import os
import re
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path
from typing import TYPE_CHECKING, Any, Callable, Mapping, Union

from .installation import program
from .report import LockstepError, Report

if TYPE_CHECKING:
    from .subject import Subject

Backend = Union[str, Callable[..., Any]]

_PACKAGE = os.path.dirname(__file__) + os.sep


@dataclasses.dataclass(frozen=True)
class Checker:
    """`check` with more settings, which would clash with a model's own keyword arguments."""

    backend: Backend = "inductor"
    options: Mapping[str, Any] = dataclasses.field(default_factory=dict)  # for `torch.compile`
    rtol: float | None = None
    atol: float | None = None
    strict: bool = False
    timeout: float = 1200
    fork: bool = True  # otherwise a new Python is started, as it is where there is a GPU

    def check(self, model_or_function: Any, /, *args: Any, **kwargs: Any) -> Report:
        from .subject import Subject

        given = {"rtol": self.rtol, "atol": self.atol}
        tolerance = {name: value for name, value in given.items() if value is not None}
        keys = {"tolerance": tolerance} if tolerance else {}
        subject = Subject(model_or_function, args, kwargs, self.options, keys)
        report = self._judge(subject)
        if report.verdict != "invalid" or not subject.with_gradients:
            return report
        # A training step has run its own backward pass, and not every operator has a derivative.
        subject.with_gradients = False
        return self._judge(subject, f"no further backward pass was made: {report.reason}")

    def assert_conforms(self, model_or_function: Any, /, *args: Any, **kwargs: Any) -> Report:
        __tracebackhide__ = True
        report = self.check(model_or_function, *args, **kwargs)
        if not report:
            raise AssertionError(str(report))
        return report

    def _judge(self, subject: Subject, note: str = "") -> Report:
        from . import host
        from .back_ends import Given

        with tempfile.TemporaryDirectory(prefix="lockstep-check-") as folder:
            case, results = Path(folder, "check.yaml"), Path(folder, "results.json")
            backend = Given(self.backend)
            command = [program(), "locate", str(case), "--quick", "--no-known", "--jobs=1"]
            command += [
                f"--json={results}",
                f"--timeout={self.timeout}",
                *["--strict"] * self.strict,
            ]
            command += [f"--target={backend.target}", f"--python={sys.executable}"]
            command += [f"--device={subject.device}", f"--memory={_memory_mib()}"]
            if self.fork and host.can_fork():
                subject.write_for_forks(case)
                backend.warm()

                def hold() -> None:
                    subject.hold()
                    backend.hold()

                done = host.run(command, hold)
            else:
                subject.save(case)
                backend.save(Path(folder))
                paths = os.pathsep.join([folder, *map(os.path.abspath, sys.path)])
                environment = {**os.environ, "PYTHONPATH": paths}
                done = subprocess.run(command, env=environment, capture_output=True, text=True)
            run = json.loads(results.read_bytes()) if results.exists() else {}
        if not run.get("results"):
            raise LockstepError(done.stderr.strip().replace("lockstep: ", "", 1))
        return _report_of(run, done.stdout.partition("\n\n")[0], str(case), subject, note)


def _memory_mib() -> int:
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20


def _report_of(run: dict[str, Any], text: str, case: str, subject: Subject, note: str) -> Report:
    """The case was a go-between, and is gone: its places become the caller's."""
    caller = next(f for f in traceback.extract_stack()[::-1] if not f.filename.startswith(_PACKAGE))

    def moved(words: str) -> str:
        place = f"{caller.filename}:{caller.lineno}"
        return re.sub(re.escape(case) + r"(:\d+)?", lambda _: place, words)

    result = run["results"][0]
    result.update(file=caller.filename, reason=moved(result["reason"]), script="", replay="")
    for divergence in result["divergences"] + result["tolerated"]:
        for place in (divergence, divergence.get("call") or {}):
            if place.get("file") == case:
                place.update(file=caller.filename, line=caller.lineno)
    if result["verdict"] == "conforms" and not result["graphs"]:
        result.update(verdict="skipped", reason="nothing was compiled, so nothing was checked")
        text = f"skipped     {subject.name}  {result['target']}\n    {result['reason']}"
    if note and result["verdict"] != "invalid":
        text += f"\n    {note}"
    return Report(run, moved(text), subject.save)


def check(
    model_or_function: Any, /, *args: Any, backend: Backend = "inductor", **kwargs: Any
) -> Report:
    """Calls it eagerly and compiled, with a backward pass, and compares all that can be observed.

    The model, its inputs and the random state stay as they are. `backend` is as for
    `torch.compile`, or any `--target` but Lockstep's own engines. Raises LockstepError if no check
    can be made.
    """
    return Checker(backend).check(model_or_function, *args, **kwargs)


def assert_conforms(
    model_or_function: Any, /, *args: Any, backend: Backend = "inductor", **kwargs: Any
) -> Report:
    """As `check`, but any verdict other than `conforms` is an AssertionError."""
    __tracebackhide__ = True
    return Checker(backend).assert_conforms(model_or_function, *args, **kwargs)
