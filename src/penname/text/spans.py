"""Stretches of a text, held as offsets so that the text itself is never lost."""

from collections.abc import Iterable
from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def shifted(self, offset: int) -> Span:
        return Span(self.start + offset, self.end + offset)

    def trimmed(self, text: str) -> Span:
        """The span without the white space at its ends."""
        content = self.of(text)
        start = self.end - len(content.lstrip())
        return Span(start, start + len(content.strip()))


def merged(spans: Iterable[tuple[int, int]]) -> tuple[Span, ...]:
    """In order, with those that overlap joined and empty ones dropped."""
    joined: list[Span] = []
    for span in sorted(Span(start, end) for start, end in spans if start < end):
        if joined and span.start < joined[-1].end:
            span = Span(joined[-1].start, max(joined.pop().end, span.end))
        joined.append(span)
    return tuple(joined)


def one_line(text: str) -> str:
    """The text as a model sees it, with single spaces for all white space."""
    return " ".join(text.split())
