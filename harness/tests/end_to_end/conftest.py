"""Runs the built program as a user would. ctest sets LOCKSTEP; ci/test sets LOCKSTEP_PYTHON."""

import importlib.util
import json
import os
import subprocess
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
PYTEST_MODULES = ("pytest", "_pytest", "pluggy", "iniconfig", "packaging", "py", "xdist", "execnet")


class Project:
    """A user's folder."""

    root = ROOT
    program = os.environ.get("LOCKSTEP", str(ROOT / "build" / "lockstep"))
    python = os.environ.get("LOCKSTEP_PYTHON", "python3")

    def __init__(self, folder):
        self.folder = folder
        self.started = []
        (folder / "tmp").mkdir()
        self.environment = {**os.environ, "TMPDIR": str(folder / "tmp")}

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))
        return path

    def case(self, name, program, keys=""):
        block = textwrap.indent(textwrap.dedent(program).strip(), "  ")
        return self.write(f"cases/{name}.yaml", f"{keys}\nprogram: |\n  import torch\n{block}\n")

    def start(self, *arguments, program=None):
        process = subprocess.Popen(
            [program or self.program, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.started.append(process)
        return process

    def run(self, *arguments, program=None):
        process = self.start(*arguments, program=program)
        output, errors = process.communicate(timeout=900)
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors)

    def run_python(self, *arguments):
        """PyTorch's, with the package and the test programs within its reach."""
        paths = [self.folder / "tmp", ROOT / "python", ROOT / "harness" / "tests" / "programs"]
        self.environment["PYTHONPATH"] = os.pathsep.join(map(str, paths))
        self.environment["LOCKSTEP_PROGRAM"] = self.program
        return self.run(*arguments, program=self.python)

    def lend_pytest(self):
        """PyTorch's Python has none of its own, so that working without is tested too."""
        for name in PYTEST_MODULES:
            found = importlib.util.find_spec(name)
            path = Path(found.origin)
            path = path.parent if found.submodule_search_locations else path
            (self.folder / "tmp" / path.name).symlink_to(path)
        self.environment["PYTHONPATH"] = str(self.folder / "tmp")

    def json(self, name):
        return json.loads((self.folder / name).read_text())

    def results(self, name="results.json"):
        return {result["case"]: result for result in self.json(name)["results"]}

    def processes(self):
        """Those started from here, which all inherit this folder's TMPDIR."""
        mark = f"TMPDIR={self.environment['TMPDIR']}\0".encode()
        found = []
        for path in Path("/proc").glob("[0-9]*/environ"):
            try:
                found += [path.parent.name] if mark in path.read_bytes() else []
            except OSError:
                continue
        return found


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    yield project
    for process in project.started:
        process.kill()
