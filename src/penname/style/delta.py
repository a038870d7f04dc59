"""Word-frequency stylometry: Burrows' Delta (2002) and Cosine Delta (Smith and Aldridge 2011)."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from penname.style.interface import StyleEncoder, Vectors
from penname.text.words import WORD

_MOST_FREQUENT = 300


class Delta(StyleEncoder):
    """Column i is the z-score of the rate of `words[i]`, against the corpus's passages.

    `metric` is "cityblock" for Burrows' Delta and "cosine" for Cosine Delta.
    """

    def __init__(
        self, corpus: Sequence[Sequence[str]], metric: str, words: Iterable[str] | None = None
    ) -> None:
        if words is None:
            counts = Counter(itertools.chain.from_iterable(map(_words, corpus)))
            words = sorted(counts, key=lambda word: (-counts[word], word))[:_MOST_FREQUENT]
        self.words, self.metric = sorted(words), metric
        # Column 0 counts all other words.
        self.columns = {word: column for column, word in enumerate(self.words, 1)}
        rates = self._rates(corpus)
        self.mean = rates.mean(0)
        # A word whose rate never varies in the corpus cannot tell its authors apart.
        self.spread = np.where(rates.std(0) > 0, rates.std(0), np.inf)

    def embed(self, sets: Sequence[Sequence[str]]) -> Vectors:
        return (self._rates(sets) - self.mean) / self.spread

    def similarity(self, left: Vectors, right: Vectors) -> NDArray[np.float32]:
        distances = np.nan_to_num(cdist(left, right, self.metric), nan=1.0)
        return np.asarray(
            1 - distances if self.metric == "cosine" else -distances / len(self.words)
        )

    def _rates(self, sets: Sequence[Sequence[str]]) -> NDArray[np.float64]:
        rates = np.zeros((len(sets), len(self.words) + 1))
        for row, words in zip(rates, map(_words, sets), strict=True):
            columns = np.fromiter(map(self.columns.get, words, itertools.repeat(0)), np.intp)
            row += np.bincount(columns, minlength=len(row)) / (len(words) or 1)
        return rates[:, 1:]


def _words(passages: Sequence[str]) -> list[str]:
    return WORD.findall(" ".join(passages).lower())
