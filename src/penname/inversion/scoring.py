"""The inversion paper's four ways to score a set of inversions against texts (section 4.3)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from penname.errors import InputError
from penname.style.interface import StyleEncoder, Vectors, passages_of

SCORINGS = ("single", "expected", "max", "aggregate")


def score_inversions(
    samples: Sequence[str], targets: Vectors, encoder: StyleEncoder, scoring: str
) -> NDArray[np.float32]:
    """One score for each embedded target. "aggregate" embeds all the samples as one set."""
    if scoring not in SCORINGS:
        raise InputError(f"There is no scoring '{scoring}'. Choose from: {', '.join(SCORINGS)}.")
    sets = [passages_of(sample) for sample in dict.fromkeys(samples)]
    if scoring == "single":
        sets = sets[:1]
    if scoring == "aggregate":
        sets = [[passage for passages in sets for passage in passages]]
    scores = encoder.similarity(encoder.embed(sets), targets)
    return np.asarray(scores.max(0) if scoring == "max" else scores.mean(0))
