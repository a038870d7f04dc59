"""The edits that come before any rewording, and stay if a rewording is refused."""

from collections.abc import Sequence
from typing import NamedTuple

from penname.obfuscation.details import redactions
from penname.obfuscation.typography import plain_typography
from penname.text.document import Document
from penname.text.edits import Edit, apply_edits, composed
from penname.text.marks import hidden_marks, without_marks


class Cleaned(NamedTuple):
    """`edits` turn the draft into `document`. `marks` are those of them that no reader sees."""

    document: Document
    edits: list[Edit]
    marks: list[Edit]


def cleaned(draft: Document, keep: Sequence[str], *, redact: bool, typography: bool) -> Cleaned:
    marks = composed(draft.text, draft.hidden, hidden_marks(apply_edits(draft.text, draft.hidden)))
    document, edits = draft.edited(marks).protecting(map(without_marks, keep)), marks
    if typography:
        step = plain_typography(document)
        document, edits = document.edited(step), composed(draft.text, edits, step)
    if redact:
        step = redactions(document.text, keep)
        document = document.edited(step).protecting({edit.replacement for edit in step})
        edits = composed(draft.text, edits, step)
    return Cleaned(document, edits, marks)
