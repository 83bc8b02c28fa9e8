"""What a check has found. The C++ program decided all of it."""

from __future__ import annotations

import html
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Callable, Dict, Iterable

from .installation import program


class LockstepError(RuntimeError):
    """No check could be made."""


class _Fields(Dict[str, Any]):
    """An object of the results' JSON, whose fields are attributes too."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


class Divergence(_Fields):
    """Has `facet`, `path`, `baseline`, `target` and `message`, among others."""


class Cause(_Fields):
    """Has `stage`, `operator`, `module`, `file` and `line`; None for what is not known."""


def write_reports(runs: Iterable[str], options: list[str]) -> None:
    """Gives stored results to `lockstep report`."""
    with tempfile.TemporaryDirectory() as folder:
        for number, run in enumerate(runs):
            Path(folder, f"{number:07}.json").write_text(run, encoding="utf-8")
        done = subprocess.run([program(), "report", folder, *options], capture_output=True)
    if done.returncode:
        raise LockstepError(done.stderr.decode(errors="replace").strip())


class Report:
    """True only if the verdict is `conforms`."""

    def __init__(self, run: dict[str, Any], text: str, save: Callable[[Path], None]) -> None:
        self._run, self._text, self._save = run, text, save
        #: As in the results of `lockstep run --json`.
        self.result: dict[str, Any] = run["results"][0]
        self.verdict: str = self.result["verdict"]
        self.reason: str = self.result["reason"]
        self.divergences = [Divergence(fields) for fields in self.result["divergences"]]
        self.cause = Cause(self.result["cause"]) if self.result.get("cause") else None

    def __bool__(self) -> bool:
        return self.verdict == "conforms"

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        with tempfile.TemporaryDirectory() as folder:
            write_reports([json.dumps(self._run)], ["--html", folder])
            pages = sorted(Path(folder).glob("pages/*.html"))
            if not pages:
                return f"<pre>{html.escape(self._text)}</pre>"
            style = Path(folder, "report.css").read_text(encoding="utf-8")
            body = pages[0].read_text(encoding="utf-8").partition("</nav>")[2]
        # In a frame, its styles and the notebook's leave each other alone.
        page = html.escape(f"<!doctype html><style>{style}</style>{body}")
        return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:40em;border:0"></iframe>'

    def save(self, file: str | os.PathLike[str]) -> Path:
        """Writes a case for `lockstep run`, and beside it the model and inputs as they are now."""
        path = Path(file)
        path = path if path.suffix in (".yaml", ".yml") else path.with_name(f"{path.name}.yaml")
        self._save(path)
        return path
