"""Narrowing a corpus to the few places where a text's sentences may have come from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import bm25s
import numpy as np
from numpy.typing import NDArray

from penname.forensics.tracing.embedded import Embedded, Id, stems

_PASSAGE = 4
_HITS = 3
_LEAST_COSINE = 0.45
_NEAREST = 10
_WORDING_SHARE = 0.2
# How many sentences around a hit are looked at, and the most that one region may span.
_REACH = 8
_LONGEST_REGION = 300


class Region(NamedTuple):
    source: Embedded
    sentences: range
    source_sentences: range


class Retrieval(NamedTuple):
    """`nearest` scores the few sources most like the text as a whole, best first."""

    regions: list[Region]
    nearest: dict[Id, float]


class Retriever:
    """BM25 over passages of a few sentences finds shared words; vectors find shared meaning."""

    def __init__(self, sources: Sequence[Embedded]) -> None:
        self.sources = sources
        self.vectors = np.concatenate([source.vectors for source in sources], dtype=np.float32)
        self.starts = np.cumsum([0, *(len(source.spans) for source in sources)])
        passages = [
            (i, part) for i, source in enumerate(sources) for part in _parts(source, _PASSAGE)
        ]
        self.passage_starts = np.array([self.starts[i] + part.start for i, part in passages])
        self.owners = np.repeat(np.arange(len(sources)), np.diff(self.starts))
        self.first_passages = np.searchsorted(self.passage_starts, self.starts[:-1])
        self.words = bm25s.BM25()
        # The empty term keeps the index valid where no source has a content word.
        words = [[*stems(sources[i].wording(part)), ""] for i, part in passages]
        self.words.index(words, show_progress=False)

    def search(self, text: Embedded, excluded: Embedded | None = None) -> Retrieval:
        is_barred = np.array([source is excluded for source in self.sources]) if excluded else None
        hits: list[tuple[int, int]] = []
        meaning, wording = np.zeros((2, len(self.sources)))
        lengths = np.diff(text.spans)[:, 0]
        for part in _parts(text, 64):
            cosines = text.vectors[part].astype(np.float32) @ self.vectors.T
            if is_barred is not None:
                cosines[:, is_barred[self.owners]] = 0
            meaning += lengths[part] @ np.maximum.reduceat(cosines, self.starts[:-1], axis=1)
            for sentence, row in zip(part, cosines, strict=True):
                hits += [(sentence, place) for place in _best(row, _LEAST_COSINE)]
        for part in _parts(text, _PASSAGE, stride=_PASSAGE // 2):
            if query := stems(text.wording(part)):
                scores = self.words.get_scores(query)
                if is_barred is not None:
                    scores[is_barred[self.owners[self.passage_starts]]] = 0
                wording += np.maximum.reduceat(scores, self.first_passages)
                hits += [(part.start, int(self.passage_starts[i])) for i in _best(scores, 0)]
        nearness = meaning / lengths.sum() + _WORDING_SHARE * wording / (wording.max() or 1)
        return Retrieval(list(self._regions(text, hits)), self._leads(nearness, excluded))

    def _leads(self, nearness: NDArray[np.float64], excluded: Embedded | None) -> dict[Id, float]:
        """By how much each of the nearest sources leads or trails the best of the others."""
        ranked = np.argsort(-nearness, kind="stable")[:_NEAREST]
        nearest = [i for i in ranked if self.sources[i] is not excluded]
        top = [*nearness[nearest], 0.0]
        leads: dict[Id, float] = {}
        for rank, i in enumerate(nearest):
            leads.setdefault(self.sources[i].id, float(top[rank] - top[0 if rank else 1]))
        return leads

    def _regions(self, text: Embedded, hits: list[tuple[int, int]]) -> Iterator[Region]:
        """Hits in one source that lie near each other on both sides make one region."""
        by_source = defaultdict(list)
        for sentence, place in sorted(hits):
            owner = int(self.owners[place])
            by_source[self.sources[owner]].append((sentence, place - int(self.starts[owner])))
        for source, pairs in by_source.items():
            for chain in _chains(pairs):
                here, there = zip(*chain, strict=True)
                yield Region(source, _around(here, text), _around(there, source))


def _parts(text: Embedded, size: int, stride: int | None = None) -> list[range]:
    count = len(text.spans)
    return [range(start, min(start + size, count)) for start in range(0, count, stride or size)]


def _best(scores: NDArray[np.float32], least: float) -> list[int]:
    above = np.flatnonzero(scores > least)
    if len(above) > _HITS:
        above = above[np.argpartition(-scores[above], _HITS)[:_HITS]]
    return [*map(int, above)]


def _chains(hits: list[tuple[int, int]]) -> Iterator[list[tuple[int, int]]]:
    growing: list[list[tuple[int, int]]] = []
    for here, there in hits:
        is_over = [here - c[-1][0] > _REACH or here - c[0][0] > _LONGEST_REGION for c in growing]
        yield from (chain for chain, over in zip(growing, is_over, strict=True) if over)
        growing = [chain for chain, over in zip(growing, is_over, strict=True) if not over]
        near = (chain for chain in growing if abs(there - chain[-1][1]) <= 2 * _REACH)
        if (chain := next(near, None)) is None:
            growing.append(chain := [])
        chain.append((here, there))
    yield from growing


def _around(sentences: Sequence[int], text: Embedded) -> range:
    return range(max(0, min(sentences) - _REACH), min(len(text.spans), max(sentences) + _REACH + 1))
