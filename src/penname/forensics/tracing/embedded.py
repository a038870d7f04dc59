"""A text cut into sentences, each with a vector of its meaning."""

import functools
import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from penname import defaults
from penname.models.encoder import load_sentence_encoder
from penname.style.function_words import FUNCTION_WORDS
from penname.style.interface import unit_rows
from penname.text.document import Document
from penname.text.limits import require_text
from penname.text.passages import plain_form
from penname.text.spans import Span
from penname.text.words import TERM

Id = str | int

_TEXTS_AT_ONCE = 500
_STEM = 5


@dataclass(frozen=True, eq=False)
class Embedded:
    """`spans` has a (start, end) row for each sentence, and `vectors` a unit row."""

    id: Id
    text: str
    spans: NDArray[np.int32]
    vectors: NDArray[np.float16]

    def span(self, sentences: range) -> Span:
        return Span(int(self.spans[sentences[0], 0]), int(self.spans[sentences[-1], 1]))

    def wording(self, sentences: range) -> str:
        return plain_form(self.span(sentences).of(self.text))


def embed(texts: Iterable[tuple[Id, str]], device: str = "auto") -> Iterator[list[Embedded]]:
    """The texts in batches, so that a caller can save each batch as it is done."""
    for batch in itertools.batched(texts, _TEXTS_AT_ONCE, strict=False):
        for _, text in batch:
            require_text(text)
        # A text with no prose, such as a block of code, is still one stretch to compare.
        spans = [_sentences(text) or [Span(0, len(text))] for _, text in batch]
        cut = [
            plain_form(s.of(text))
            for (_, text), some in zip(batch, spans, strict=True)
            for s in some
        ]
        vectors = unit_rows(load_sentence_encoder(defaults.SENTENCES, device).encode(cut))
        parts = np.split(vectors.astype(np.float16), np.cumsum([*map(len, spans[:-1])], dtype=int))
        yield [
            Embedded(name, text, np.array(some, np.int32), part)
            for (name, text), some, part in zip(batch, spans, parts, strict=True)
        ]


def _sentences(text: str) -> list[Span]:
    return Document.plain(_splittable(text)).windows()


def _splittable(text: str) -> str:
    """The splitter keeps whole all that a quotation mark or bracket opens, even a smiley's.

    It also reads on past trailing dots, where a paraphraser would start a new sentence.
    """
    text = re.sub(r"[\"“”‘()\[\]]|(?<!\w)'", " ", text)
    return re.sub(r"\.{2,}", lambda dots: ".".ljust(len(dots[0])), text)


def terms(wording: str) -> list[str]:
    return TERM.findall(wording.lower())


def stems(wording: str) -> list[str]:
    """The content words, cut short so that their forms meet."""
    return [stem for stem in map(_stem, terms(wording)) if stem]


@functools.lru_cache(maxsize=2**16)
def _stem(term: str) -> str:
    return "" if term in FUNCTION_WORDS else term.removesuffix("'s").removesuffix("s")[:_STEM]
