"""What a text and a candidate have in common, in a form that a person can check."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from penname.forensics.comparison import View
from penname.style.grams import TOKEN, word_grams
from penname.style.interface import StyleEncoder, Vectors
from penname.style.weighted_grams import columns

_HABITS = 8
_PASSAGE_PAIRS = 2


@dataclass(frozen=True)
class Habit:
    """Words or punctuation that both use, and how many of the other candidates do too."""

    words: str
    others: int


@dataclass(frozen=True)
class PassagePair:
    questioned: str
    known: str
    similarity: float


def shared_habits(
    passages: Sequence[str], known: Sequence[str], query: Vectors, grams: View, candidate: int
) -> tuple[Habit, ...]:
    """The shared phrases that add most to the n-gram score, less those that most others use."""
    theirs = dict(_phrases(known))
    phrases = {words: column for words, column in _phrases(passages) if words in theirs}
    if not phrases:
        return ()
    held = grams.profiles[:, list(phrases.values())]
    others = np.diff(held.indptr) - 1
    shares = held[[candidate]].toarray()[0] * query[:, list(phrases.values())].toarray()[0]
    telling = shares * (1 - others / held.shape[0]) ** 2
    habits: list[Habit] = []
    for _, words, count in sorted(zip(-telling, phrases, others.tolist(), strict=True)):
        if not any(words in habit.words or habit.words in words for habit in habits):
            habits.append(Habit(words, count))
        if len(habits) == _HABITS:
            break
    return tuple(habits)


def nearest_passages(
    passages: Sequence[str], known: Sequence[str], encoder: StyleEncoder
) -> tuple[PassagePair, ...]:
    left, right = (encoder.embed([[passage] for passage in side]) for side in (passages, known))
    scores = encoder.similarity(left, right)
    # A few words can match anything.
    lengths = [np.minimum([len(p) for p in side], 200) for side in (passages, known)]
    worth = scores * np.minimum.outer(*lengths)
    best = [(i, worth[i].argmax()) for i in np.argsort(-worth.max(1))[:_PASSAGE_PAIRS]]
    return tuple(PassagePair(passages[i], known[j], float(scores[i, j])) for i, j in best)


def _phrases(passages: Sequence[str]) -> Iterator[tuple[str, int]]:
    for passage in passages:
        lower = passage.lower()
        tokens = list(TOKEN.finditer(lower))
        for extra, grams in enumerate(word_grams(passage)):
            for first, column in enumerate(columns(grams).tolist()):
                yield lower[tokens[first].start() : tokens[first + extra].end()], column
