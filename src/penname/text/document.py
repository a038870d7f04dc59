"""A text as runs of prose, with the stretches that no rewrite may touch."""

import bisect
import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from penname.text.edits import Edit, OffsetMap, apply_edits
from penname.text.sentences import sentences, windows
from penname.text.spans import Span, merged, one_line

_FENCED_CODE = re.compile(r"^ *(```|~~~).*?(?:^ *\1|\Z)", re.MULTILINE | re.DOTALL)
_LINE = re.compile(r"[^\r\n\t\f\u2028\u2029]+")
_MARKER = re.compile(r"\s*(?:(?:[-*+•◦▪–]|#{1,6}|\(?(?:\d{1,3}|[a-z])[.)]|\[[ xX]\])\s+)+")
_ONE_BREAK = re.compile(r"[ \t]*(?:\r\n|\r|\n)[ \t]*")
_CLOSED = re.compile(r"(?<!\bMr)(?<!\bMs)(?<!\bDr)(?<!\bSt)(?<!\bMrs)[.!?:…][\"'”’)]*$")
_WRAPPED_WIDTH = 50
# A quotation may cross a line break but not an empty line.
_INSIDE = r"(?:[^{0}\n]|\n(?![ \t\r]*\n)){{1,{1}}}"
_PROTECTED = re.compile(
    "|".join(
        [
            r"^ *>[^\r\n]*",
            r"`[^`\n]{1,500}`",
            r"\b(?:https?://|www\.)[^\s<>\"]*[^\s<>\".,;:!?)\]]",
            r"(?<![\w.+-])[\w.+-]{0,64}[@#]\w+(?:[.-]\w+)*",
            r"(?<![\w./\\-])[\w./\\-]{1,200}\.(?:com|org|net|edu|gov|io|uk|html?|pdf|docx?|xlsx?)\b",
            # Pasted text can open with one kind of mark and close with the other.
            r'(?<!\d)"' + _INSIDE.format('"“”', 3000) + "”",
            r'(?<!\d)"' + _INSIDE.format('"', 3000) + '"',
            "“" + _INSIDE.format("“”", 3000) + "”",
            "“" + _INSIDE.format('"“”', 3000) + '"',
            # A quotation of several paragraphs closes only the last.
            r'(?<!\S)["“](?=\w)' + _INSIDE.format('"“”', 3000) + "$",
            r"(?<![\w'’])['‘](?=\w)(?:[^'‘’\n]|\b['’]\b){1,300}['’](?!\w)",
        ]
    ),
    re.MULTILINE,
)


@dataclass(frozen=True)
class Document:
    """`runs` and `protected` are each in order and do not overlap. A format's reader sets them.

    Whatever lies outside the runs, such as list markers and empty lines, is never edited.
    """

    text: str
    runs: tuple[Span, ...]
    protected: tuple[Span, ...] = ()
    # Whether a word processor chose its quotation marks.
    is_typeset: bool = False
    # Edits that take out what no reader sees, such as comments.
    hidden: tuple[Edit, ...] = ()

    @classmethod
    def plain(cls, text: str) -> Document:
        """A run for each paragraph, heading or list item. Code, links and quotes are protected."""
        prose = _FENCED_CODE.sub(lambda code: "\n" * len(code[0]), text)
        protected = tuple(Span(*match.span()) for match in _PROTECTED.finditer(prose))
        return cls(text, tuple(_runs(prose)), protected)

    def edited(self, edits: Sequence[Edit]) -> Document:
        """The document with small edits made, and its spans moved to match."""
        text, moved = apply_edits(self.text, edits), OffsetMap(edits)
        runs = (moved.span(*run).trimmed(text) for run in self.runs)
        protected = merged(moved.span(*span) for span in self.protected)
        return Document(text, tuple(r for r in runs if r.start < r.end), protected, self.is_typeset)

    def protecting(self, terms: Iterable[str]) -> Document:
        """With every use of these words or phrases protected too, in any letter case."""
        phrases = (re.escape(plain).split(r"\ ") for term in terms if (plain := one_line(term)))
        patterns = (re.sub("['’]", "['’]", r"\s+".join(words)) for words in phrases)
        found = (
            Span(*match.span())
            for pattern in patterns
            for match in re.finditer(rf"(?<!\w){pattern}(?!\w)", self.text, re.IGNORECASE)
        )
        return replace(self, protected=merged([*self.protected, *found]))

    def windows(self, characters: int = 0) -> list[Span]:
        """Sentences, joined with their neighbours in the same run up to a length."""
        return [
            window.shifted(run.start)
            for run in self.runs
            for window in windows(sentences(run.of(self.text)), characters)
        ]

    def protected_within(self, span: Span) -> list[Span]:
        """The protected stretches, cut to the span."""
        first = bisect.bisect_right(self.protected, span.start, key=lambda inner: inner.end)
        last = bisect.bisect_left(self.protected, span.end, key=lambda inner: inner.start)
        inside = self.protected[first:last]
        return [Span(max(start, span.start), min(end, span.end)) for start, end in inside]

    @functools.cached_property
    def has_curly_quotes(self) -> bool:
        return sum(map(self.text.count, "‘’“”")) > sum(map(self.text.count, "'\""))


def _runs(text: str) -> Iterator[Span]:
    run, line_above = None, ""
    for match in _LINE.finditer(text):
        marker = _MARKER.match(match[0])
        line = Span(match.start() + (marker.end() if marker else 0), match.end()).trimmed(text)
        if line.start == line.end:
            continue
        content = line.of(text)
        adjoins = run and _ONE_BREAK.fullmatch(text, run.end, line.start)
        if run and adjoins and _wraps(line_above, content):
            run = Span(run.start, line.end)
        else:
            if run:
                yield run
            run = line
        line_above = content
    if run:
        yield run


def _wraps(above: str, below: str) -> bool:
    """Whether a line break is there only because the line was full."""
    is_full = len(above) + len(below.partition(" ")[0]) >= _WRAPPED_WIDTH
    is_open = not _CLOSED.search(above[-12:])
    return (
        (is_full or below[0].islower())
        and is_open
        and above[-1:] != "|"
        and (is_full or above[-1] != ",")
    )
