"""The options of `pytest --lockstep`. Without that flag, nothing more is loaded."""

from __future__ import annotations

from typing import Any


def pytest_addoption(parser: Any) -> None:
    add = parser.getgroup("lockstep", "checking compiled calls against eager").addoption
    add("--lockstep", action="store_true", help="check every compiled call that the tests make")
    add("--lockstep-backend", metavar="NAME", help="compile with this, whatever the tests name")
    add("--lockstep-known", metavar="FILE", help="known failures (default: lockstep-known.yaml)")
    add("--lockstep-update-known", action="store_true", help="make them say what happened")
    add("--lockstep-strict", action="store_true", help="report also what is free by contract")
    add("--lockstep-html", metavar="DIR", help="write an HTML report")
    add("--lockstep-json", metavar="FILE", help="write the results as JSON")
    add("--lockstep-no-fork", action="store_true", help="run eager on copies, as with a GPU")
    add(
        "--lockstep-timeout",
        metavar="SECONDS",
        type=float,
        default=60,
        help="give up on an eager call after this long (default: 60)",
    )


def pytest_load_initial_conftests(early_config: Any) -> None:
    # A conftest.py may import a library that compiles its functions as it defines them.
    if getattr(early_config.known_args_namespace, "lockstep", False):
        _attach(early_config, early_config.known_args_namespace)


def pytest_configure(config: Any) -> None:
    config.addinivalue_line("markers", "no_lockstep: `--lockstep` leaves this test's calls alone")
    if config.option.lockstep and not config.pluginmanager.has_plugin("lockstep-session"):
        _attach(config, config.option)


def _attach(config: Any, options: Any) -> None:
    from .testing.session import Session

    config.pluginmanager.register(Session(config, options), "lockstep-session")
