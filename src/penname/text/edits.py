"""Changes to a text. Finding them is separate from making them, so a person can refuse one."""

import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from penname.errors import InputError
from penname.text.spans import Span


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


class OffsetMap:
    """From places in a text to places in that text with some edits made."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        self.old: list[Span] = []
        self.new: list[Span] = []
        shift = 0
        for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
            self.old.append(Span(edit.start, edit.end))
            self.new.append(Span(edit.start + shift, edit.start + shift + len(edit.replacement)))
            shift = self.new[-1].end - edit.end

    def inverse(self) -> OffsetMap:
        back = OffsetMap([])
        back.old, back.new = self.new, self.old
        return back

    def span(self, start: int, end: int) -> Span:
        """An end that falls inside an edit moves outward, to take in the whole of it."""
        before = bisect.bisect_right(self.old, start, key=lambda old: old.end)
        if before < len(self.old) and self.old[before].start < start:
            first = self.new[before].start
        else:
            first = start + self._shift(before)
        within = bisect.bisect_left(self.old, end, key=lambda old: old.start)
        last = max(end, self.old[within - 1].end if within else 0) + self._shift(within)
        return Span(first, max(first, last))

    def _shift(self, edits: int) -> int:
        return self.new[edits - 1].end - self.old[edits - 1].end if edits else 0


def composed(text: str, first: Sequence[Edit], second: Iterable[Edit]) -> list[Edit]:
    """Edits of `text` that do what `first` does and then what `second` does to its result."""
    middle, stretches = apply_edits(text, first), OffsetMap(first)
    ordered = sorted(first, key=lambda edit: (edit.start, edit.end))
    items = [(*new, edit, True) for new, edit in zip(stretches.new, ordered, strict=True)]
    items += [(edit.start, edit.end, edit, False) for edit in second]
    # Edits that overlap in the middle text become one.
    groups: list[tuple[Span, list[Edit], list[Edit]]] = []
    for start, end, edit, is_first in sorted(items, key=lambda item: item[:2]):
        if not groups or start >= groups[-1][0].end:
            groups.append((Span(start, end), [], []))
        span, firsts, seconds = groups[-1]
        (firsts if is_first else seconds).append(edit)
        groups[-1] = (Span(span.start, max(span.end, end)), firsts, seconds)
    edits, shift = [], 0
    for span, firsts, seconds in groups:
        start = span.start + shift
        shift += sum(edit.end - edit.start - len(edit.replacement) for edit in firsts)
        moved = [Edit(e.start - span.start, e.end - span.start, e.replacement) for e in seconds]
        wording = apply_edits(span.of(middle), moved)
        edits.append(Edit(start, span.end + shift, wording, (seconds or firsts)[0].reason))
    return edits
