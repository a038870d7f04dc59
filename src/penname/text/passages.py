"""A window of a document as a model sees it, and the way back from the model's wording."""

import re
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Indel

from penname.text.document import Document
from penname.text.edits import Edit
from penname.text.spans import Span, one_line
from penname.text.words import WORD, opens_sentence

_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_HEADING_WORDS = 6


def plain_form(text: str) -> str:
    """One line with straight quotation marks, whatever the file's own habits."""
    return one_line(text if text.isascii() else text.translate(_STRAIGHT))


@dataclass(frozen=True)
class Passage:
    """`text` is in plain form. `fixed` are its protected stretches, in the same form."""

    document: Document
    span: Span
    text: str
    fixed: tuple[str, ...]
    is_prose: bool
    # False for the later parts of a sentence that was too long for one passage.
    opens_sentence: bool

    def edit(self, wording: str, reason: str = "") -> Edit:
        """Put new wording in this place, with the document's line breaks and quotation marks."""
        parts = re.split(r"(\s+)", self.span.of(self.document.text))
        old_words, old_gaps = parts[::2], parts[1::2]
        words = (_curled(wording) if self.document.has_curly_quotes else wording).split()
        # Where words of the old wording are found in the new, between the two ends.
        anchors = {-1: -1, len(old_words): len(words)}
        matching = Indel.opcodes(
            [*map(plain_form, old_words)], wording.split()
        ).as_matching_blocks()
        for old, new, size in matching:
            words[new : new + size] = old_words[old : old + size]
            anchors.update(zip(range(old, old + size), range(new, new + size), strict=True))
        olds, news = zip(*sorted(anchors.items()), strict=True)
        gaps, free = [" "] * (len(words) - 1) + [""], 0
        for index, gap in enumerate(old_gaps):
            if gap != " " and free < len(words) - 1:
                place = max(free, min(round(np.interp(index, olds, news)), len(words) - 2))
                gaps[place], free = gap, place + 1
        return Edit(*self.span, "".join(map(str.__add__, words, gaps, strict=False)), reason)


def passages(document: Document, characters: int) -> list[Passage]:
    """The document's windows. Headings, greetings and whole quotations are not `is_prose`."""
    whole_runs, run_starts = set(document.runs), {run.start for run in document.runs}
    found = []
    for span in document.windows(characters):
        text = plain_form(span.of(document.text))
        fixed = tuple(plain_form(s.of(document.text)) for s in document.protected_within(span))
        free_words = len(WORD.findall(text)) - sum(len(WORD.findall(part)) for part in fixed)
        is_label = span in whole_runs and free_words < _HEADING_WORDS and text[-1] not in ".!?…"
        is_prose = free_words > 0 and not is_label and text[0] != "|"
        opens = span.start in run_starts or opens_sentence(document.text, span.start)
        found.append(Passage(document, span, text, fixed, is_prose, opens))
    return found


def _curled(text: str) -> str:
    text = re.sub(r"(?<![^\s(\[])\"", "“", text).replace('"', "”")
    return re.sub(r"(?<![^\s(\[“])'", "‘", text).replace("'", "’")
