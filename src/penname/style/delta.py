"""Word-frequency stylometry: Burrows' Delta (2002) and Cosine Delta (Smith and Aldridge 2011)."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from penname.style.interface import StyleEncoder, Vectors
from penname.text.words import WORD

_MOST_FREQUENT = 300
# Twice as quick, where it finds the same.
_ASCII_WORD = re.compile(r"[a-z]+(?:'[a-z]+)*")


class Delta(StyleEncoder):
    """Column i is the z-score of the rate of `words[i]`, against the corpus's passages.

    `metric` is "cityblock" for Burrows' Delta and "cosine" for Cosine Delta.
    """

    def __init__(
        self, corpus: Sequence[Sequence[str]], metric: str, words: Iterable[str] | None = None
    ) -> None:
        cut = {passage: _words(passage) for passages in corpus for passage in passages}
        if words is None:
            counts = Counter(itertools.chain.from_iterable(cut[p] for some in corpus for p in some))
            # Sorted first, so that ties do not depend on the order of the authors.
            words = sorted(sorted(counts), key=counts.__getitem__, reverse=True)[:_MOST_FREQUENT]
        self.words, self.metric = sorted(words), metric
        # Column 0 counts all other words.
        self.columns = {word: column for column, word in enumerate(self.words, 1)}
        # The corpus is embedded again in other groupings.
        self.read = {passage: self._columns(some) for passage, some in cut.items()}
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
        for row, passages in zip(rates, sets, strict=True):
            for passage in passages:
                known = self.read.get(passage)
                columns = self._columns(_words(passage)) if known is None else known
                row += np.bincount(columns, minlength=len(row))
        rates /= np.maximum(rates.sum(1, keepdims=True), 1)
        return rates[:, 1:]

    def _columns(self, words: list[str]) -> NDArray[np.int16]:
        return np.fromiter(map(self.columns.get, words, itertools.repeat(0)), np.int16, len(words))


def _words(passage: str) -> list[str]:
    return (_ASCII_WORD if passage.isascii() else WORD).findall(passage.lower())
