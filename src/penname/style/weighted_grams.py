"""Style as a bag of n-grams, each weighed by how much it tells of an author."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from penname.models.tensors import load_tensors
from penname.shipped import WEIGHTS
from penname.style.crowd import shipped_crowd
from penname.style.grams import KINDS, Grams, all_grams, buckets, character_grams
from penname.style.interface import StyleEncoder, Vectors

FILE = "grams.safetensors"
RARITY_BANDS = 12
# A bucket's own log weight is stored in a byte, in steps of this size.
STEP = 1 / 32
_COLUMN_BITS = 22
_REMEMBERED = 4096

Weigh = Callable[[Grams, NDArray[Any]], NDArray[Any]]


def counted(
    passages: Sequence[str], extract: Callable[[str], Grams] = all_grams
) -> tuple[Grams, NDArray[np.intp]]:
    """The distinct n-grams, and how many passages hold each. Repeats within one say little."""
    each = [np.unique(extract(passage), return_counts=True)[0] for passage in passages]
    return np.unique(np.concatenate(each), return_counts=True)


def columns(grams: Grams) -> NDArray[np.int32]:
    return (grams >> np.uint32(32 - _COLUMN_BITS)).astype(np.int32)


def bands(grams: Grams, rarity: NDArray[np.float32]) -> NDArray[np.intp]:
    """N-grams of one kind and about one rarity share a weight, so unseen ones get theirs too."""
    band = np.minimum(rarity, RARITY_BANDS - 1).astype(np.intp)
    return (grams % KINDS).astype(np.intp) * RARITY_BANDS + band


def tf_idf(grams: Grams, counts: NDArray[Any]) -> NDArray[Any]:
    return np.asarray((1 + shipped_crowd().rarity(grams)) * (1 + np.log(counts)))


@dataclass(frozen=True)
class LearntWeights:
    """Tf-idf, corrected for each band and each bucket by contrastive training."""

    by_band: NDArray[np.float32]
    by_bucket: NDArray[np.int8]
    repeat_gain: NDArray[np.float32]

    def __call__(self, grams: Grams, counts: NDArray[Any]) -> NDArray[Any]:
        rarity = shipped_crowd().rarity(grams)
        learnt = np.exp(self.by_band[bands(grams, rarity)] + STEP * self.by_bucket[buckets(grams)])
        repeats = 1 + self.repeat_gain[grams % KINDS] * np.log(counts)
        return np.asarray(learnt * (1 + rarity) * repeats)


@dataclass(frozen=True)
class GramEncoder(StyleEncoder):
    weigh: Weigh
    extract: Callable[[str], Grams] = all_grams

    def embed(self, sets: Sequence[Sequence[str]]) -> Vectors:
        # A passage is often in two sets: its author's profile, and an episode.
        values, places, extract = [], [], functools.lru_cache(_REMEMBERED)(self.extract)
        for passages in sets:
            grams, counts = counted(passages, extract)
            every = columns(grams)
            used = every[starts := np.flatnonzero(np.diff(every, prepend=-1))]
            weights = np.add.reduceat(self.weigh(grams, counts), starts)
            values.append((weights / np.linalg.norm(weights)).astype(np.float32))
            places.append(used)
        ends = np.cumsum([0, *map(len, places)], dtype=np.int32)
        parts = (np.concatenate(values), np.concatenate(places), ends)
        return sparse.csr_array(parts, shape=(len(sets), 2**_COLUMN_BITS))


def character_encoder() -> GramEncoder:
    return GramEncoder(tf_idf, lambda text: np.concatenate(character_grams(text)[1:]))


@functools.cache
def learnt_encoder() -> GramEncoder:
    return GramEncoder(LearntWeights(**load_tensors(WEIGHTS / "attribution" / FILE)))
