"""A text's similarity to each candidate, set against what strangers score."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from penname.style.interface import StyleEncoder, Vectors

Scores = NDArray[np.float64]

_EPISODE = 700
# The discriminant is cubic in the number of episodes, so it is used only up to here.
MOST_EPISODES = 4000
_IMPOSTORS = 400
# How many observations a prior spread is worth.
_PRIOR_WEIGHT = 10
_RIDGE = 0.4
_DISCRIMINANT_SPREAD = 0.05


@dataclass(frozen=True)
class Episodes:
    """Each candidate's passages in sets of some 120 words, and which candidate owns each set."""

    sets: list[list[str]]
    owners: NDArray[np.intp]

    @classmethod
    def of(cls, candidates: Sequence[Sequence[str]]) -> Episodes:
        lengths = [sum(map(len, passages)) for passages in candidates]
        size = max(_EPISODE, sum(lengths) / max(1, MOST_EPISODES - len(candidates)))
        sets, owners = [], []
        for owner, (passages, length) in enumerate(zip(candidates, lengths, strict=True)):
            parts = max(1, min(len(passages), int(length / size)))
            cuts = np.linspace(0, len(passages), parts + 1).astype(int)
            sets += [list(passages[cuts[i] : cuts[i + 1]]) for i in range(parts)]
            owners += [owner] * parts
        return cls(sets, np.array(owners))


def comparable_parts(passages: Sequence[str]) -> list[list[str]]:
    """A text longer than an episode resembles everyone more than the strangers' episodes do.

    Its lead would then follow the candidates' sizes, so for that it is read in episodes too.
    """
    return Episodes.of([passages]).sets


class View:
    """The candidates as one encoder sees them. `spread` is what to expect of strangers' scores."""

    def __init__(
        self,
        encoder: StyleEncoder,
        candidates: Sequence[Sequence[str]],
        episodes: Episodes,
        spread: float | None = None,
    ) -> None:
        self.encoder = encoder
        is_same = len(episodes.sets) == len(candidates)
        both = encoder.embed([*candidates, *([] if is_same else episodes.sets)])
        profiles, vectors = both[: len(candidates)], both[-len(episodes.sets) :]
        self.profiles = by_column(profiles)
        self.episodes = self.profiles if is_same else by_column(vectors)
        # Some candidates resemble everyone. The others' episodes show by how much.
        tried = np.unique(np.linspace(0, len(episodes.sets) - 1, _IMPOSTORS).astype(int))
        scores = encoder.similarity(vectors[tried], self.profiles)
        is_stranger = episodes.owners[tried, None] != np.arange(len(candidates))
        strangers = is_stranger.sum(0)
        self.offsets = (scores * is_stranger).sum(0) / np.maximum(strangers, 1)
        squares = ((scores - self.offsets) ** 2 * is_stranger).sum(0)
        prior = _PRIOR_WEIGHT * (spread or float(scores.std()) or 1.0) ** 2
        self.spreads = np.sqrt((squares + prior) / (strangers + _PRIOR_WEIGHT))

    def similarities(self, query: Vectors) -> Scores:
        return np.asarray(self.encoder.similarity(query, self.profiles).mean(0), float)

    def lead(self, similarities: Scores) -> Scores:
        """By how many standard deviations each candidate stands out from the others."""
        return standing_out((similarities - self.offsets) / self.spreads, spread=0.8)


class Discriminant:
    """Kernel ridge regression from episodes to authors: it learns what parts *these* candidates."""

    def __init__(self, views: Sequence[View], weights: Sequence[float], owners: NDArray[np.intp]):
        self.views, self.weights = views, weights
        kernel = self._kernel([_by_row(view.episodes) for view in views])
        # Every candidate counts alike, however much of their writing there is.
        sizes = np.bincount(owners)
        kernel[np.diag_indices_from(kernel)] += _RIDGE * sizes[owners] / sizes.mean()
        targets = np.eye(len(sizes), dtype=np.float32)[owners]
        self.coefficients = linalg.solve(kernel, targets, assume_a="pos", overwrite_a=True)

    def lead(self, queries: Sequence[Vectors]) -> Scores:
        return standing_out((self._kernel(queries) @ self.coefficients)[0], _DISCRIMINANT_SPREAD)

    def _kernel(self, lefts: Sequence[Vectors]) -> NDArray[np.float32]:
        parts = zip(self.views, self.weights, lefts, strict=True)
        # The constant stands for an intercept.
        return np.asarray(1 + sum(w * v.encoder.similarity(x, v.episodes) for v, w, x in parts))


def standing_out(scores: Scores, spread: float) -> Scores:
    """Each score's z-score among the others. Where they are few, `spread` stands in for theirs."""
    others = len(scores) - 1
    if not others:
        return np.zeros(1)
    mean = (scores.sum() - scores) / others
    squares = np.maximum((scores**2).sum() - scores**2 - others * mean**2, 0)
    variance = (squares + _PRIOR_WEIGHT * spread**2) / (others - 1 + _PRIOR_WEIGHT)
    return np.asarray((scores - mean) / np.sqrt(variance))


def by_column(vectors: Vectors) -> Vectors:
    return vectors.tocsc() if sparse.issparse(vectors) else vectors


def _by_row(vectors: Vectors) -> Vectors:
    return vectors.tocsr() if sparse.issparse(vectors) else vectors
