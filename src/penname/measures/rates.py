"""Error rates, as the inversion paper computes them."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import roc_curve


def equal_error_rate(truth: ArrayLike, scores: ArrayLike) -> float:
    """The mean of the two error rates, where they are closest."""
    false, hits, _ = roc_curve(np.ravel(truth), np.ravel(scores), drop_intermediate=False)
    closest = np.abs(false - (1 - hits)).argmin()
    return float(false[closest] + 1 - hits[closest]) / 2
