"""Where a writer ranks among strangers of the same genre, from statistics of what those score."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from penname.forensics.comparison import Scores

CROWD = 100
# Each attacker's weights on the fused encoders: n-grams, neural style and subject.
ATTACKERS = {
    "n-grams": (1, 0, 0),
    "neural style": (0, 1, 0),
    "subject": (0, 0, 1),
    "combined": (1, 0.6, 0.6),
}
# The first conditions: a constant, and the amount of text on each side.
_AMOUNTS = 3


def attacker_scores(by_encoder: Scores) -> dict[str, Scores]:
    return {name: by_encoder @ np.array(weights) for name, weights in ATTACKERS.items()}


def fit_strangers(likenesses: Scores, conditions: Scores) -> dict[str, Any]:
    """From many pairs of strangers: their scores' mean and spread, and percentiles past that."""
    amounts, fitted = conditions[:, :_AMOUNTS], {}
    for name, scores in attacker_scores(likenesses).items():
        mean = np.linalg.lstsq(amounts, scores)[0]
        spread = np.linalg.lstsq(amounts, np.log(np.abs(scores - amounts @ mean) + 0.05))[0]
        standard = (scores - amounts @ mean) / np.exp(amounts @ spread)
        crowd = np.quantile(standard, np.arange(1, CROWD) / CROWD).round(3)
        fitted[name] = {"mean": mean.tolist(), "spread": spread.tolist(), "crowd": crowd.tolist()}
    return fitted


def ranks_among_strangers(
    likeness: Scores, conditions: Scores, fitted: Mapping[str, Mapping[str, Sequence[float]]]
) -> dict[str, int]:
    amounts, ranks = conditions[:_AMOUNTS], {}
    for name, score in attacker_scores(likeness).items():
        mean, spread, crowd = (np.array(fitted[name][part]) for part in ("mean", "spread", "crowd"))
        ranks[name] = 1 + int((crowd > (score - amounts @ mean) / np.exp(amounts @ spread)).sum())
    return ranks
