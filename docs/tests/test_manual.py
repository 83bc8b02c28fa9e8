"""Runs the manual as a reader would: each page from the top, in a copy of docs/examples.

The words after a block's language say what becomes of it:
  (none)     an `sh` or `python` block is run, and a page's Python blocks share their variables
  heavy      it is run only by ci/manual, as is a block of `lockstep` commands with no language
  setup      it installs, or needs a cluster: ci/check-wheel, check-install and check-slurm try it
  file=NAME  it is saved as that file
A command must exit with 0, or as its comment says: `# exits with 1`.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys

import manual
import pytest

PROGRAM = os.environ.get("LOCKSTEP", str(manual.ROOT / "build" / "lockstep"))
PYTHON = shutil.which(os.environ.get("LOCKSTEP_PYTHON", "python3"))
RUNS_HEAVY = bool(os.environ.get("LOCKSTEP_HEAVY_MANUAL"))


# The Python with PyTorch may have no pytest, and then takes the one that is running.
BORROWED_PYTEST = (
    f"import sys; sys.path.append({os.path.dirname(pytest.__path__[0])!r}); "
    "import pytest; sys.exit(pytest.main())"
)


def commands(block):
    return [line for line in block.text.replace("\\\n", " ").splitlines() if line.strip()]


def is_run(block):
    if "setup" in block.marks or block.language not in ("sh", "python"):
        return False
    return RUNS_HEAVY or "heavy" not in block.marks


@pytest.fixture
def shell(tmp_path):
    """Runs a line in the reader's folder, where this build stands in for an installed wheel."""
    folder = shutil.copytree(manual.ROOT / "docs" / "examples", tmp_path / "examples")
    (tmp_path / "bin").mkdir()
    for name, words in {
        "lockstep": [sys.executable, "-m", "lockstep"],
        "python": [PYTHON],
        "pytest": [PYTHON, "-c", BORROWED_PYTEST, "-p", "lockstep.pytest_plugin"],
    }.items():
        (tmp_path / "bin" / name).write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        (tmp_path / "bin" / name).chmod(0o755)
    environment = {
        **os.environ,
        "PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}",
        "PYTHONPATH": str(manual.ROOT / "python"),
        "LOCKSTEP_PROGRAM": PROGRAM,
        "LOCKSTEP_PYTHON": PYTHON,
    }

    def run(line, statuses):
        done = subprocess.run(
            line, shell=True, cwd=folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode in statuses, f"{line}\n{done.stdout}{done.stderr}"

    run.folder = folder
    return run


@pytest.mark.parametrize(
    "page",
    [page for page in manual.PAGES if any(map(is_run, manual.blocks(page)))],
    ids=lambda page: page.name,
)
def test_the_commands_work(page, shell):
    script = ""
    for block in manual.blocks(page):
        names = [mark[len("file=") :] for mark in block.marks if mark.startswith("file=")]
        if names:
            (shell.folder / names[0]).write_text(block.text)
        elif is_run(block) and block.language == "python":
            script += block.text
        elif is_run(block):
            for line in commands(block):
                said = re.search(r"# exits with (\d+)", line)
                statuses = [int(said[1])] if said else [0]
                if "heavy" in block.marks and line.startswith("lockstep") and not said:
                    statuses.append(1)  # what PyTorch gets wrong depends on its release
                shell(re.sub(r"--time \d+", "--time 20", line), statuses)
    if script:
        (shell.folder / "page.py").write_text(script)
        shell("python page.py", [0])


def test_every_command_and_option_that_is_named_exists():
    """This also reaches the blocks that are not run, and the prose."""
    text = "\n".join(page.read_text() for page in manual.PAGES)
    uses = re.findall(r"(?:^|`)lockstep ([a-z]+)([^`#\n]*)", text, re.M)
    assert len(uses) > 20
    for command, rest in uses:
        usage = subprocess.run([PROGRAM, command, "--help"], capture_output=True, text=True).stdout
        assert f"Usage: lockstep {command} " in usage
        options = re.findall(r" (--[a-z-]+)", rest.partition(" -- ")[0])
        assert set(options) <= set(re.findall(r"--[a-z-]+", usage)), command + rest


@pytest.mark.parametrize("page", manual.TABLES, ids=lambda page: page.name)
def test_the_generated_tables_are_current(page):
    assert page.read_text() == manual.updated(page), "run ci/manual --update"


@pytest.mark.parametrize(
    "page", [*manual.PAGES, manual.ROOT / "CHANGELOG.md"], ids=lambda page: page.name
)
def test_the_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
