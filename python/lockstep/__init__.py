"""Checks that compiling a tensor program changes nothing that it can observe.

Importing this imports no PyTorch.
"""

from .checking import Checker, assert_conforms, check
from .report import Cause, Divergence, LockstepError, Report

__all__ = ["Cause", "Checker", "Divergence", "LockstepError", "Report", "assert_conforms", "check"]
