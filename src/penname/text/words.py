"""Words, and which of them are ordinary English rather than names or terms."""

import functools
import re
from collections.abc import Iterable

from penname.shipped import WEIGHTS

WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
# A word or a number, in text with straight apostrophes.
TERM = re.compile(r"\w+(?:'\w+)*")
_CLITIC = re.compile(r"'(?:s|d|m|ll|re|ve)$")


def texts_of(some: str | Iterable[str]) -> list[str]:
    return [some] if isinstance(some, str) else list(some)


def folded(word: str) -> str:
    """The word in lower case with a straight apostrophe."""
    return word.lower().replace("’", "'")


def bare(word: str) -> str:
    """The folded word without a possessive or a contracted verb."""
    return _CLITIC.sub("", folded(word))


def opens_sentence(text: str, start: int) -> bool:
    """Whether a capital at this offset may be there by position alone."""
    before = text[max(0, start - 8) : start].rstrip(" \"'“”‘’([*_")
    return not before or not (before[-1].isalnum() or before[-1] in ",;&/")


@functools.cache
def common_words() -> frozenset[str]:
    """Words that people mostly write in lower case, slang included."""
    listing = WEIGHTS / "statistics" / "common_words.txt"
    return frozenset(listing.read_text(encoding="utf-8").splitlines()[1:])
