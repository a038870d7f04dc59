"""A rewrite in pieces that a person can accept, refuse or retype one at a time."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass

from penname.obfuscation.results import Obfuscation
from penname.text.edits import Edit, apply_edits
from penname.text.spans import Span, merged


@dataclass(frozen=True)
class Piece:
    """`own` is the writer's wording, cleaned. A piece with a `note` was not reworded."""

    start: int
    end: int
    own: str
    new: str
    note: str | None


def pieces(draft: str, result: Obfuscation, cleaning: Sequence[Edit]) -> list[Piece]:
    stretches = merged([*((e.start, e.end) for e in result.edits), *(n[:2] for n in result.kept)])
    starts = [span.start for span in stretches]
    notes = {bisect.bisect(starts, note.start) - 1: note.reason for note in result.kept}
    return [
        Piece(
            *span, wording(draft, span, cleaning), wording(draft, span, result.edits), notes.get(i)
        )
        for i, span in enumerate(stretches)
    ]


def wording(draft: str, span: Span, edits: Sequence[Edit]) -> str:
    """One stretch with those of the edits made that lie inside it. They are in order."""
    first = bisect.bisect_left(edits, span.start, key=lambda edit: edit.start)
    inside = edits[first : bisect.bisect(edits, span.end, key=lambda edit: edit.end)]
    moved = (Edit(e.start - span.start, e.end - span.start, e.replacement) for e in inside)
    return apply_edits(span.of(draft), moved)
