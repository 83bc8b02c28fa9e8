"""`python -m lockstep`, which is also the wheel's command. ci/check-wheel tries it installed."""

import sys

import pytest


@pytest.fixture
def lockstep(project):
    project.environment.update(PYTHONPATH=str(project.root / "python"))
    project.environment.pop("LOCKSTEP_PROGRAM", None)
    return lambda *arguments: project.run("-m", "lockstep", *arguments, program=sys.executable)


@pytest.mark.parametrize("named", ["", "/their/python"])
def test_the_default_python_is_its_own(project, lockstep, named):
    program = project.write("program", '#!/bin/sh\necho "$LOCKSTEP_PYTHON" "$@"\nexit 3\n')
    program.chmod(0o755)
    project.environment.update(LOCKSTEP_PROGRAM="program", LOCKSTEP_PYTHON=named)
    done = lockstep("run", "--", "-k")
    assert (done.returncode, done.stdout) == (3, f"{named or sys.executable} run -- -k\n")


def test_a_missing_program_is_explained(project, lockstep):
    done = lockstep("doctor")
    assert done.returncode == 2
    assert "Install Lockstep with pip" in done.stderr
    project.environment.update(LOCKSTEP_PROGRAM="nowhere")
    assert "LOCKSTEP_PROGRAM is nowhere" in lockstep("doctor").stderr
