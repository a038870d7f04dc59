"""Whether a text is something that the models can work on."""

import functools
from typing import Any

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from penname.errors import InputError
from penname.text.limits import require_text
from penname.text.marks import without_marks
from penname.text.words import WORD, bare, common_words

LEAST_WORDS = 3
# Slang and bad spelling leave the identifier in doubt; another language leaves it in none.
_FOREIGN_ODDS = 100
_PLAINLY_ENGLISH = 0.8


def is_english(text: str) -> bool:
    words = WORD.findall(without_marks(text))
    # Names belong to no language.
    words = [bare(word) for word in words if not word.istitle()] or [bare(word) for word in words]
    known = sum(len(word) for word in words if word in common_words())
    if known >= _PLAINLY_ENGLISH * sum(map(len, words)):
        return bool(words)
    chances = dict(_identifier().rank(" ".join(words)))
    return bool(max(chances.values()) < _FOREIGN_ODDS * chances["en"])


def require_english(text: str) -> None:
    require_text(text)
    if WORD.search(text) and not is_english(text):
        raise InputError("The text does not look like English, the only language penname knows.")
    if len(WORD.findall(text)) < LEAST_WORDS:
        raise InputError(f"The text is too short. It needs at least {LEAST_WORDS} words.")


@functools.cache
def _identifier() -> Any:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
