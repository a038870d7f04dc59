"""A closer look at two wordings: does one follow the other token by token, in meaning?"""

import numpy as np
from numpy.typing import NDArray

from penname import defaults
from penname.models.encoder import load_sentence_encoder
from penname.style.interface import unit_rows

# Unrelated tokens in context reach about this cosine.
_CHANCE = 0.25


def token_measures(mine: str, theirs: str, device: str = "auto") -> list[float]:
    """Texts on one subject have like tokens anywhere. In a copy they come in the same order."""
    states = load_sentence_encoder(defaults.SENTENCES, device).token_states([mine, theirs])
    means = unit_rows(np.stack([some.mean(0) for some in states]))
    # Every token carries some of its text's subject, which is taken out.
    left, right = (unit_rows(some - some.mean(0)) for some in states)
    gains = np.maximum(left @ right.T - _CHANCE, 0)
    sizes, in_order = (len(left), len(right)), _in_order(gains)
    return [
        float(means[0] @ means[1]),
        float(gains.max(1).mean()),
        float(gains.max(0).mean()),
        in_order / (min(sizes) + 10),
        in_order / (max(sizes) + 10),
        float(np.log1p(in_order)),
        # The same tokens backwards show how much order there is by chance.
        float(np.log1p(_in_order(gains[::-1]))),
    ]


def _in_order(gains: NDArray[np.float32]) -> float:
    """The heaviest common subsequence."""
    best = np.zeros(gains.shape[1] + 1)
    for row in gains:
        best[1:] = np.maximum.accumulate(np.maximum(best[1:], best[:-1] + row))
    return float(best[-1])
