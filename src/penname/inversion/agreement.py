"""How far each word of a chosen wording can be trusted."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from penname.text.edits import Edit
from penname.text.passages import plain_form


class Agreement(NamedTuple):
    """A word of the chosen text, and the share of samples that have it in the same place."""

    start: int
    end: int
    share: float


def agreements(chosen: Sequence[Edit], samples: Sequence[Sequence[str]]) -> Iterator[Agreement]:
    """`samples` has each edit's rival wordings. Offsets are into the text with the edits made."""
    shift = 0
    for edit, wordings in zip(chosen, samples, strict=True):
        words, votes = _keys(edit.replacement), np.zeros(len(edit.replacement.split()))
        for wording, count in Counter(wordings).items():
            for start, _, size in Indel.opcodes(words, _keys(wording)).as_matching_blocks():
                votes[start : start + size] += count
        at = edit.start + shift
        for word, vote in zip(re.finditer(r"\S+", edit.replacement), votes.tolist(), strict=True):
            yield Agreement(at + word.start(), at + word.end(), round(vote / len(wordings), 3))
        shift += len(edit.replacement) - (edit.end - edit.start)


def _keys(wording: str) -> list[str]:
    """Samples that differ only in case or punctuation still agree on the word."""
    return [word.strip(".,;:!?\"'()") or word for word in plain_form(wording).lower().split()]
