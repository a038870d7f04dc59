"""Uniform information density: how evenly surprisal is spread. Lower is more even."""

from collections.abc import Sequence

import numpy as np


def variance(surprisals: Sequence[float]) -> float:
    """The population variance."""
    return float(np.var(surprisals))


def difference2(surprisals: Sequence[float]) -> float:
    """The mean squared step between one token's surprisal and the next."""
    return float(np.mean(np.diff(surprisals) ** 2))
