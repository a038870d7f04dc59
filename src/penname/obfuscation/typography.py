"""Habits of the keyboard, which say nothing and are made the same for everyone."""

import re

from penname.text.document import Document
from penname.text.edits import Edit
from penname.text.passages import plain_form

_HABIT = re.compile(r"`[^`\n]*`|(?<=\S) {2,}(?=\S)|[‘’“”]")


def plain_typography(document: Document) -> list[Edit]:
    """Single spaces and straight quotation marks. A word processor's curly marks are nobody's."""
    edits = []
    for run in document.runs:
        # Spaces line up the columns of a table.
        if document.text[run.start] != "|":
            for match in _HABIT.finditer(document.text, *run):
                if match[0].isspace():
                    edits.append(Edit(*match.span(), " ", "typography"))
                elif len(match[0]) == 1 and not document.is_typeset:
                    edits.append(Edit(*match.span(), plain_form(match[0]), "typography"))
    return edits
