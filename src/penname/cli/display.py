"""Showing users' text on a terminal as text, and handing it to a pipe untouched."""

import re
import sys
from collections.abc import Mapping

from rich.console import Console
from rich.table import Table
from rich.text import Text

from penname.text.diffs import diff_pieces
from penname.text.edits import Edit
from penname.text.spans import Span

stdout = Console(markup=False, highlight=False, emoji=False)
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_DIFF_STYLES = {"lost": "red strike", "new": "green"}


def printable(text: str) -> str:
    """The text with no character that a terminal would obey."""
    return _CONTROL.sub("\ufffd", text)


def write_text(text: str) -> None:
    """To a pipe, the exact text in UTF-8, with its own line ends."""
    if sys.stdout.isatty():
        stdout.print(printable(text.rstrip()), soft_wrap=True)
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()


def coloured_diff(draft: str, edits: tuple[Edit, ...]) -> Text:
    """The draft with lost words struck out in red, and new words in green."""
    shown = Text()
    for kind, words in diff_pieces(draft, edits):
        shown.append(printable(words), _DIFF_STYLES.get(kind))
    shown.rstrip()
    return shown


def highlighted(text: str, styles: Mapping[Span, str]) -> Text:
    shown = Text(printable(text).replace("\r", " "))
    for span, style in styles.items():
        shown.stylize(style, *span)
    return shown


def side_by_side(left: str, right: str, pairs: list[tuple[str, str]]) -> Table:
    table = Table(show_lines=True, expand=True)
    for title in (left, right):
        table.add_column(Text(printable(title)), ratio=1, overflow="fold")
    for pair in pairs:
        table.add_row(*(Text(printable(side)) for side in pair))
    return table
