"""Borrowed text that is no fault: cited quotations and bibliographies."""

import re

from penname.text.document import Document
from penname.text.spans import Span

_BIBLIOGRAPHY = re.compile(
    r"(?:\d+\.? )?[*_]*(?:references?(?: list)?|bibliography|works cited|sources)[*_:]*",
    re.IGNORECASE,
)
_REFERENCE = re.compile(r"\b(?:1[5-9]|20)\d\d[a-z]?\b|\bn\.d\.|https?://|\bdoi\b", re.IGNORECASE)
_LONGEST_REFERENCE = 500
_CITATION = re.compile(
    r"\([^()]{0,80}\d[^()]{0,40}\)|\[\^?\d[\d, –-]*\]|[¹²³⁴⁵⁶⁷⁸⁹]|https?://|\b[Aa]ccording to\b"
    r"|\b[A-Z]\w+ (?:writes|wrote|says|said|argues|argued|states|stated|notes|noted|puts? it)\b"
)
_CITATION_REACH = 100
_SHORTEST_QUOTATION = 25


def exempt_spans(document: Document) -> dict[Span, str]:
    """The stretches to set apart, with the reason for each."""
    text, found, in_bibliography = document.text, {}, False
    for run in document.runs:
        # A heading alone exempts nothing: prose under it is still checked.
        is_short = run.end - run.start <= _LONGEST_REFERENCE
        if in_bibliography and is_short and _REFERENCE.search(text, *run):
            found[run] = "bibliography"
        in_bibliography = in_bibliography or bool(_BIBLIOGRAPHY.fullmatch(text, *run))
    for span in _quotations(document):
        before = text[max(0, span.start - _CITATION_REACH) : span.start]
        if _CITATION.search(f"{before} {text[span.end : span.end + _CITATION_REACH]}"):
            found[span] = "cited quotation"
    return dict(sorted(found.items()))


def _quotations(document: Document) -> list[Span]:
    """Quoted stretches. The lines of a block quotation count as one."""
    spans: list[Span] = []
    for span in document.protected:
        mark = span.of(document.text).lstrip()[0]
        if mark == ">" and spans and not document.text[spans[-1].end : span.start].strip():
            spans[-1] = Span(spans[-1].start, span.end)
        elif mark in "\"“'‘>":
            spans.append(span)
    return [span for span in spans if span.end - span.start >= _SHORTEST_QUOTATION]
