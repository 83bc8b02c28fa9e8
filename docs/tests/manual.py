"""Reads the manual. As a program, `--count` counts its words and `--update` renews its tables."""

from __future__ import annotations

import json
import re
import sys
from pathlib import Path
from typing import Iterator, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

_GENERATED = re.compile(r"(<!-- Generated[^\n]*\n).*?(<!-- End of generated text -->|\Z)", re.S)
_CASE_LINK = re.compile(r"^- \[.*\.yaml\)$", re.M)  # cases/tests/suite_test.cpp checks these


class Block(NamedTuple):
    language: str
    marks: list[str]  # the words after the language, which a reader does not see
    text: str


def blocks(page: Path) -> list[Block]:
    found = re.findall(r"^```(\w*)(.*?)\n(.*?)^```$", page.read_text(), re.M | re.S)
    return [
        Block("sh", ["heavy"], text)
        if not language and text.startswith("lockstep ")
        else Block(language, marks.split(), text)
        for language, marks, text in found
    ]


def _case_keys() -> Iterator[str]:
    yield "| Key | Meaning |\n|---|---|"
    schema = json.loads((ROOT / "docs/case.schema.json").read_text())
    for key, entry in schema["properties"].items():
        yield f"| `{key}` | {entry['description']} |"


def _json_keys() -> Iterator[str]:
    """A list's comment names its object. A key's comment is its meaning."""
    yield "| Object | Keys |\n|---|---|"
    for file in ("core/json/result_fields.h", "reports/campaign_fields.h"):
        lists = r"(?:/// (.*)\n)?template <>\nstruct Fields<(.*)> \{\n((?: .*\n)*)"
        for title, struct, body in re.findall(lists, (ROOT / file).read_text())[::-1]:
            fields = re.findall(r'field\("(\w+)",[^;]*;(?: +// (.*))?', body)
            keys = [f"`{key}` ({note})" if note else f"`{key}`" for key, note in fields]
            yield f"| {title or struct} | {', '.join(keys)} |"


TABLES = {ROOT / "docs/cases.md": _case_keys, ROOT / "docs/reports.md": _json_keys}


def updated(page: Path) -> str:
    table = "\n".join(TABLES[page]())
    return _GENERATED.sub(lambda found: f"{found[1]}\n{table}\n\n{found[2]}", page.read_text())


def words(page: Path) -> int:
    """As `wc -w` counts them, outside generated text and the lists of cases."""
    return len(_CASE_LINK.sub("", _GENERATED.sub("", page.read_text())).split())


if __name__ == "__main__":
    if sys.argv[1:] == ["--update"]:
        for page in TABLES:
            page.write_text(updated(page))
    else:
        for page in PAGES:
            print(f"{words(page):6} {page.relative_to(ROOT)}")
        print(f"{sum(map(words, PAGES)):6} in all")
