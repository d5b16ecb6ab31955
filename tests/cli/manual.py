"""Finds the examples in the README and in the pages under docs/."""

import re
import textwrap
from dataclasses import dataclass

from harness import SOURCE

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").rglob("*.md"))]

PIECE = re.compile(r"""^\ *```(?P<language>[^\n]*)\n(?P<block>.*?)^\ *```
                     | ^\#+\ (?P<heading>[^\n]+)
                     | `(?P<command>raytrace\ [^`]+)`
                     | `[^`\n]+`""", re.M | re.S | re.X)


@dataclass
class Example:
    line: int
    heading: str
    language: str
    text: str


def is_command(text):
    """Unlike a synopsis, which has words such as SCENE in it."""
    return text.startswith("raytrace ") and not re.search(r"\b[A-Z]{4,}\b", text.splitlines()[0])


def examples_in(page):
    """Each fenced block, and each command that stands in a sentence or a table, in order."""
    text = page.read_text()
    heading = ""
    for piece in PIECE.finditer(text):
        line = text.count("\n", 0, piece.start()) + 1
        if piece["heading"]:
            heading = piece["heading"]
        elif piece["block"]:
            yield Example(line, heading, piece["language"].strip(), textwrap.dedent(piece["block"]))
        elif piece["command"] and is_command(piece["command"]):
            yield Example(line, heading, "sh", piece["command"].replace("\n", " "))
