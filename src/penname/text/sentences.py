"""Sentences with offsets, and windows of neighbouring sentences."""

import re
from collections.abc import Iterator, Sequence

from sentencex import get_sentence_boundaries

from penname.text.spans import Span

# Small generators lose the thread of anything longer, so run-on sentences are cut.
LONGEST_SENTENCE = 400
_CUTS = [re.compile(p) for p in (r"[.!?…]+[\"”’')]*\s+", r"[;:]\s+|\s[-–—]+\s", r",\s+", r"\s+")]


def sentences(text: str) -> list[Span]:
    """Spans that cover all but the white space between them. Line breaks count as spaces."""
    flat = re.sub(r"[\s\ud800-\udfff]", " ", text)
    starts = sorted({0, *(found["start_index"] for found in get_sentence_boundaries("en", flat))})
    # A boundary inside a word, as in "Yahoo!Mail", would leave half of it on each side.
    starts = [start for start in starts if start == 0 or text[start - 1].isspace()]
    whole = (
        Span(*ends).trimmed(text) for ends in zip(starts, [*starts[1:], len(text)], strict=True)
    )
    return [piece for span in whole if span.start < span.end for piece in _cut(text, span)]


def _cut(text: str, span: Span) -> Iterator[Span]:
    start, end = span
    while end - start > LONGEST_SENTENCE:
        cut = limit = start + LONGEST_SENTENCE
        middle = min(limit, (start + end) // 2)
        for pattern in _CUTS:
            if places := [m.end() for m in pattern.finditer(text, start + 40, limit)]:
                cut = min(places, key=lambda place: abs(place - middle))
                break
        yield Span(start, cut).trimmed(text)
        start = Span(cut, end).trimmed(text).start
    yield Span(start, end)


def windows(spans: Sequence[Span], characters: int) -> list[Span]:
    """Neighbouring spans joined up to a length. A longer span is a window of its own."""
    joined: list[Span] = []
    for span in spans:
        if joined and span.end - joined[-1].start <= characters:
            joined[-1] = Span(joined[-1].start, span.end)
        else:
            joined.append(span)
    return joined
