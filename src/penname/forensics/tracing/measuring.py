"""What tells a reworded copy from another text on the same subject."""

import functools
import math
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq

from penname.forensics.tracing.alignment import Candidate, align
from penname.forensics.tracing.embedded import Embedded, stems, terms
from penname.forensics.tracing.retrieval import Region
from penname.style.crowd import shipped_crowd
from penname.style.grams import word_grams
from penname.style.interface import unit_rows

# Anyone may write the same ten words.
_SHORTEST_MATCH = 60
# A passage far longer than its supposed source has its own things to say.
_MOST_GROWTH = 2.2
_NO_RIVAL = 0.25
# Where the share of words in common, in order, stands among the features.
WORD_ORDER = -1

# For each sentence, its cosine with the sentence that it follows in each source.
_Rivals = dict[int, dict[Embedded, float]]


def measured_candidates(
    text: Embedded, regions: list[Region], masked: NDArray[np.bool_]
) -> list[tuple[Candidate, list[float]]]:
    aligned = [found for region in regions for found in align(text, region, masked)]
    rivals: _Rivals = defaultdict(dict)
    for found in aligned:
        followed = found.source.vectors[found.source_sentences][list(found.path)]
        cosines = np.sum(text.vectors[found.sentences].astype(np.float32) * followed, axis=1)
        for sentence, cosine in zip(found.sentences, cosines.tolist(), strict=True):
            rivals[sentence][found.source] = cosine
    return [
        (found, _measure(text, found, rivals)) for found in aligned if _could_match(text, found)
    ]


def _could_match(text: Embedded, found: Candidate) -> bool:
    mine, theirs = (
        len(text.wording(found.sentences)),
        len(found.source.wording(found.source_sentences)),
    )
    return min(mine, theirs) >= _SHORTEST_MATCH and mine <= _MOST_GROWTH * theirs


def _measure(text: Embedded, found: Candidate, rivals: _Rivals) -> list[float]:
    sides = ((text, found.sentences), (found.source, found.source_sentences))
    mine, theirs = (side.wording(part) for side, part in sides)
    vectors = [side.vectors[part].astype(np.float32) for side, part in sides]
    lengths = [np.diff(side.spans[part])[:, 0] for side, part in sides]
    cosines = vectors[0] @ vectors[1].T
    whole = unit_rows(np.stack([w @ v for w, v in zip(lengths, vectors, strict=True)]))
    on_path = cosines[range(len(found.path)), found.path]
    steps = np.diff(found.path)
    # Texts on one subject are alike all over. A copy is alike sentence by sentence.
    elsewhere = (cosines.sum() - on_path.sum() + 0.3) / (cosines.size - len(on_path) + 1)
    # Where many sources say much the same, saying it too is no sign of copying.
    crowding = [
        sorted([_NO_RIVAL] * 2 + [c for s, c in rivals[i].items() if s is not found.source])[-2]
        for i in found.sentences
    ]
    return [
        float(np.mean(crowding)),
        math.log(min(len(set(found.path)), 12)),
        math.log1p(min(int((steps == 1).sum()), 10)),
        float(((steps < 0) | (steps > 2)).sum() / len(found.path)),
        float(np.average(on_path, weights=lengths[0])),
        float(elsewhere),
        math.log1p(min(found.gain, 15)),
        math.log(np.clip(len(mine), 60, 800)),
        abs(math.log(len(mine) / len(theirs))),
        float(whole[0] @ whole[1]),
        float(np.average(cosines.max(1), weights=lengths[0])),
        float(np.average(cosines.max(0), weights=lengths[1])),
        *shared_wording(mine, theirs),
    ]


def shared_wording(mine: str, theirs: str) -> list[float]:
    """How much rare wording is shared, of each side and in all, and how much in order."""
    left, right = _rarities(mine), _rarities(theirs)
    shared = sum(min(left[stem], right[stem]) for stem in left.keys() & right.keys())
    words, their_words = terms(mine), terms(theirs)
    return [
        shared / (sum(left.values()) + 10),
        shared / (sum(right.values()) + 10),
        math.log1p(min(shared, 200)),
        math.log1p(min(LCSseq.similarity(stems(mine), stems(theirs)), 40)),
        2 * LCSseq.similarity(mine[:2000], theirs[:2000]) / (len(mine[:2000] + theirs[:2000]) + 30),
        2 * LCSseq.similarity(words, their_words) / (len(words) + len(their_words) + 6),
    ]


def _rarities(wording: str) -> dict[str, float]:
    return {stem: _rarity(term) for term in terms(wording) for stem in stems(term)}


@functools.lru_cache(maxsize=2**16)
def _rarity(term: str) -> float:
    return float(shipped_crowd().rarity(word_grams(term)[0])[0])
