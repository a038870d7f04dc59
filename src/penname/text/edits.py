"""Changes to a text. Finding them is separate from making them, so a person can refuse one."""

from collections.abc import Iterable
from dataclasses import dataclass

from penname.errors import InputError


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    replacement: str
    reason: str = ""


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """The text with the edits made. All else stays exactly as it was."""
    pieces, done = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if not done <= edit.start <= edit.end <= len(text):
            raise InputError(f"The edit at {edit.start} overlaps another or lies outside the text.")
        pieces += [text[done : edit.start], edit.replacement]
        done = edit.end
    return "".join([*pieces, text[done:]])
