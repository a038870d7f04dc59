"""Showing users' text on a terminal as text, and handing it to a pipe untouched."""

import re
import sys

from rapidfuzz.distance import Indel
from rich.console import Console
from rich.table import Table
from rich.text import Text

from penname.text.edits import Edit

stdout = Console(markup=False, highlight=False, emoji=False)
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_PIECE = re.compile(r"\s*\S+|\s+")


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
    shown, done = Text(), 0
    for edit in edits:
        shown.append(printable(draft[done : edit.start]))
        old, new = _PIECE.findall(draft[edit.start : edit.end]), _PIECE.findall(edit.replacement)
        blocks = Indel.opcodes([*map(str.strip, old)], [*map(str.strip, new)]).as_matching_blocks()
        old_done = new_done = 0
        for old_start, new_start, size in blocks:
            lost, gained = "".join(old[old_done:old_start]), "".join(new[new_done:new_start])
            same = "".join(new[new_start : new_start + size])
            # A sentence's first word has no space before it to part it from the lost words.
            gap = " " if lost and new_done == 0 else ""
            shown.append(printable(re.sub(r"\s+", " ", lost)), "red strike").append(gap)
            shown.append(printable(gained), "green").append(printable(same))
            old_done, new_done = old_start + size, new_start + size
        done = edit.end
    return shown.append(printable(draft[done:].rstrip()))


def side_by_side(left: str, right: str, pairs: list[tuple[str, str]]) -> Table:
    table = Table(show_lines=True, expand=True)
    for title in (left, right):
        table.add_column(Text(printable(title)), ratio=1, overflow="fold")
    for pair in pairs:
        table.add_row(*(Text(printable(side)) for side in pair))
    return table
