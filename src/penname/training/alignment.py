"""Aligning the sentences of a paraphrase with those of its original."""

import math
from typing import NamedTuple

from penname.text.sentences import sentences

# How many sentences of each side may form one match, and what that shape costs.
_SHAPES = {(1, 1): 0.0, (1, 2): 0.1, (2, 1): 0.1, (2, 2): 0.3, (1, 3): 0.25, (3, 1): 0.25}
_UNMATCHED = ((1, 0), (0, 1))


class Match(NamedTuple):
    """Sentences that say the same. One side is empty where the paraphraser added or dropped."""

    original: str
    paraphrase: str
    overlap: float


def align(original: str, paraphrase: str) -> list[Match]:
    """The best matching in order, by shared letter triples and likeness of length."""
    left, right = _groups(original), _groups(paraphrase)
    rows, columns = max(left)[0], max(right)[0]
    best: dict[tuple[int, int], tuple[float, tuple[Match, ...]]] = {(0, 0): (0.0, ())}
    for i in range(rows + 1):
        for j in range(columns + 1):
            options = []
            for down, across in (*_SHAPES, *_UNMATCHED):
                if down > i or across > j:
                    continue
                (a, a_grams), (b, b_grams) = left[i, down], right[j, across]
                overlap = gain = 0.0
                if a and b:
                    overlap = 2 * len(a_grams & b_grams) / max(1, len(a_grams) + len(b_grams))
                    likeness = overlap + 0.1 - 0.15 * abs(math.log(len(a) / len(b)))
                    gain = likeness * (down + across) / 2 - _SHAPES[down, across]
                score, path = best[i - down, j - across]
                options.append((score + gain, path, Match(a, b, overlap)))
            if options:
                score, path, match = max(options, key=lambda option: option[0])
                best[i, j] = (score, (*path, match))
    return list(best[rows, columns][1])


def _groups(text: str) -> dict[tuple[int, int], tuple[str, frozenset[str]]]:
    """Every run of up to three sentences and its letter triples, by where it ends and its size."""
    parts = [span.of(text) for span in sentences(text)]
    grams = [{part[k : k + 3] for k in range(len(part) - 2)} for part in map(str.lower, parts)]
    return {
        (end, size): (
            " ".join(parts[end - size : end]),
            frozenset().union(*grams[end - size : end]),
        )
        for end in range(len(parts) + 1)
        for size in range(min(3, end) + 1)
    }
