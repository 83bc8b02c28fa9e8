"""Finds a script's statements for the reducer, when Lockstep's own parser cannot read it."""

from __future__ import annotations

import ast


def statement_lines(source: str) -> str:
    """The first and last line of every statement, at any depth, separated by spaces."""
    lines = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.stmt):
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            lines += [first, node.end_lineno or first]
    return " ".join(map(str, lines))
