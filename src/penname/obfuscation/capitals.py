"""Missing capitals give a writer away at a glance, and mending them needs no search."""

import re
from dataclasses import replace

from penname.text.passages import Passage
from penname.text.sentences import sentences

_PRONOUN = re.compile(r"(?<![\w./-])i(?=['\s,!?]|\.\.|$)")
_PLAIN_WORD = re.compile(r"[a-z]+(?![\w@/]|\.\w)")


def with_capitals(passage: Passage) -> Passage:
    """The passage with "I" and each sentence capitalised, outside its protected stretches."""
    text = passage.text
    places = {match.start() for match in _PRONOUN.finditer(text)}
    starts = [start for start, _ in sentences(text) if start or passage.opens_sentence]
    places |= {start for start in starts if _PLAIN_WORD.match(text, start)}
    for part in passage.fixed:
        for match in re.finditer(re.escape(part), text):
            places -= set(range(*match.span()))
    return replace(
        passage, text="".join(c.upper() if i in places else c for i, c in enumerate(text))
    )
