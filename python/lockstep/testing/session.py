"""pytest's hooks: a result for each test, and the totals. Imports no PyTorch by itself."""

from __future__ import annotations

import collections
import contextlib
import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generator, Iterator

import pytest

from ..report import LockstepError, write_reports
from ..worker.wire import Message
from .imports import after_import
from .judge import RAISED, Judge

if TYPE_CHECKING:
    from .watching import Watcher

Wrapper = Generator[None, Any, None]

_KNOWN_FAILURES = "lockstep-known.yaml"
_CHECKED, _FELL_BACK, _DIVERGED, _KNOWN = "checked", "fell back", "diverged", "known"
_ON_COPIES = "on copies"
_OUTCOME = pytest.StashKey[Message]()


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


class Session:
    def __init__(self, config: Any, options: Any) -> None:
        self._config, self._options = config, options
        self._counts: collections.Counter[str] = collections.Counter()
        self._unchecked: collections.Counter[str] = collections.Counter()  # by reason
        self._runs: list[str] = []
        self._closing_notes: list[str] = []
        self._watcher: Watcher | None = None
        self._test: tuple[str, str, bool] | None = None
        self._reports = [
            f"--{kind}={os.path.abspath(path)}"
            for kind, path in (("html", options.lockstep_html), ("json", options.lockstep_json))
            if path
        ]
        with self._as_usage_error():
            self._judge = Judge(self._judge_options())
        config.add_cleanup(self._judge.close)
        if options.lockstep_backend:  # a missing one should not wait for a test
            import torch  # noqa: F401
        after_import("torch", self._watch)

    @contextlib.contextmanager
    def _as_usage_error(self) -> Iterator[None]:
        try:
            yield
        except (LockstepError, FileNotFoundError) as error:
            raise pytest.UsageError(str(error)) from None

    def _judge_options(self) -> list[str]:
        options = self._options
        known = Path(options.lockstep_known or self._config.rootpath / _KNOWN_FAILURES).absolute()
        is_wanted = options.lockstep_known or options.lockstep_update_known or known.exists()
        flags = {"--strict": options.lockstep_strict, f"--known={known}": is_wanted}
        flags["--update-known"] = options.lockstep_update_known
        return [flag for flag, is_on in flags.items() if is_on] + self._reports

    def _watch(self) -> None:
        from .watching import Watcher

        with self._as_usage_error():
            self._watcher = Watcher(self._judge, self._options)
        self._config.add_cleanup(self._watcher.close)
        self._watcher.begin(*(self._test or ("conftest.py", "", True))[1:])

    def _begin(self, node: Any, suffix: str = "") -> None:
        is_checked = not node.get_closest_marker("no_lockstep")
        self._test = (node.nodeid + suffix, str(node.path), is_checked)
        if self._watcher:
            self._watcher.begin(*self._test[1:])

    def _end(self) -> Message:
        """Empty if no compiled call was made."""
        test, self._test = self._test, None
        if not (self._watcher and test):
            return {}
        chosen = self._options.lockstep_backend
        replay = ["pytest", "--lockstep", *[f"--lockstep-backend={chosen}"] * bool(chosen), test[0]]
        outcome = self._watcher.end({"name": test[0], "replay": shlex.join(replay)})
        if outcome:
            self._unchecked.update(outcome["unchecked"])
            self._counts[_CHECKED] += outcome["calls"] - outcome["unchecked_calls"]
            self._counts[_ON_COPIES] += outcome["on_copies"]
            self._counts[_FELL_BACK] += outcome["eager_calls"]
            self._counts[_DIVERGED] += outcome["is_unexpected"]
            self._counts[_KNOWN] += outcome["is_known"]
            self._runs += [outcome["results"]] * bool(self._reports)
        return outcome

    @staticmethod
    def _mark(report: Any, outcome: Message) -> None:
        if not outcome.get("is_unexpected"):
            return
        is_expected_to_fail = report.skipped and hasattr(report, "wasxfail")
        if report.failed or is_expected_to_fail:
            report.sections.append(("lockstep", outcome["text"]))
        else:
            vars(report).pop("wasxfail", None)
            report.outcome, report.longrepr = "failed", f"lockstep: {outcome['text']}".rstrip()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Wrapper:
        is_module = isinstance(collector, pytest.Module)
        if is_module:
            self._begin(collector)
        report = (yield).get_result()
        if is_module:
            self._mark(report, self._end())

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_setup(self, item: Any) -> Wrapper:
        self._begin(item)
        if (yield).excinfo:
            item.stash[_OUTCOME] = self._end()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_call(self, item: Any) -> Wrapper:
        yield
        item.stash[_OUTCOME] = self._end()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_teardown(self, item: Any) -> Wrapper:
        self._begin(item, " (teardown)")
        yield
        item.stash[_OUTCOME] = self._end()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any) -> Wrapper:
        report = (yield).get_result()
        self._mark(report, item.stash.get(_OUTCOME, {}))
        item.stash[_OUTCOME] = {}

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        """In xdist's controller."""
        counts, unchecked, runs = getattr(node, "workeroutput", {}).pop("lockstep", ({}, {}, []))
        self._counts.update(counts)
        self._unchecked.update(unchecked)
        self._runs += runs

    def pytest_sessionfinish(self, session: Any) -> None:
        if hasattr(self._config, "workeroutput"):
            totals = (dict(self._counts), dict(self._unchecked), self._runs)
            self._config.workeroutput["lockstep"] = totals
            return
        # A gate that could see nothing is not green.
        has_failed = bool(self._unchecked.keys() - {RAISED}) and not self._counts[_CHECKED]
        if self._runs:
            try:
                write_reports(self._runs, self._reports)
                self._closing_notes = [f"wrote {name.partition('=')[2]}" for name in self._reports]
            except LockstepError as error:
                self._closing_notes, has_failed = [str(error)], True
        if has_failed and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        counts, unchecked = self._counts, sum(self._unchecked.values())
        line = f"lockstep: {_counted(counts[_CHECKED], 'call')} checked, {unchecked} not checked"
        if counts[_FELL_BACK]:
            line += f", {counts[_FELL_BACK]} fell back to eager"
        if counts[_DIVERGED] or counts[_KNOWN]:
            line += f"; {_counted(counts[_DIVERGED], 'test')} unexpected, {counts[_KNOWN]} known"
        if not counts[_CHECKED]:
            line += "; nothing was checked"
        elif counts[_FELL_BACK] >= counts[_CHECKED] + unchecked:
            line += "; nothing was compiled"
        terminalreporter.write_line(line, bold=True)
        if counts[_ON_COPIES]:
            terminalreporter.write_line(
                f"  gradients were not checked in {counts[_ON_COPIES]}, as nothing could fork"
            )
        for reason, count in self._unchecked.most_common():
            terminalreporter.write_line(f"  not checked: {count}, as {reason}")
        for note in self._closing_notes:
            terminalreporter.write_line(f"  {note}")
