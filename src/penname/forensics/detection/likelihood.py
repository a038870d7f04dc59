"""The detectors that need only a language model's predictions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from penname.errors import ModelError
from penname.measures.uid import difference2, variance
from penname.models.scorer import Scorer

# In tokens: about a sentence for burstiness, and GPT-who's span for the UID features.
_BURST, _UID_SPAN = 20, 20


@dataclass(frozen=True)
class Likelihood:
    """For each token: its surprisal, and the mean and variance of the surprisal that was due."""

    surprisals: NDArray[np.float64]
    entropies: NDArray[np.float64]
    variances: NDArray[np.float64]

    @classmethod
    def of(cls, text: str, scorer: Scorer) -> Likelihood:
        parts = []
        for logits, targets in scorer.predictions(scorer.tokens(text)):
            logs = logits.log_softmax(1)
            weighted = logs.exp().mul_(logs)
            mean = weighted.sum(1)
            spread = weighted.mul_(logs).sum(1) - mean**2
            parts.append(torch.stack([-logs.gather(1, targets[:, None])[:, 0], -mean, spread]))
        return cls(*torch.cat(parts, 1).cpu().double().numpy())

    def curvature(self) -> float:
        """Fast-DetectGPT (Bao et al. 2024), in closed form, with one model in both roles."""
        return float((self.entropies - self.surprisals).sum() / math.sqrt(self.variances.sum()))

    def burstiness(self) -> list[float]:
        """Log perplexity, and how much it swings from one stretch to the next."""
        stretches = np.array_split(self.surprisals, max(1, len(self.surprisals) // _BURST))
        return [float(self.surprisals.mean()), float(np.std([s.mean() for s in stretches]))]

    def uniformity(self) -> list[float]:
        """After GPT-who (Venkatraman et al. 2024), with the variance of its two extreme spans."""
        values = self.surprisals.tolist()
        spans = np.lib.stride_tricks.sliding_window_view(values, min(_UID_SPAN, len(values))).var(1)
        steps = (
            [float(np.abs(np.diff(values)).mean()), difference2(values)] if values[1:] else [0, 0]
        )
        return [float(np.mean(values)), variance(values), *steps, spans.min(), spans.max()]


def binoculars(text: str, performer: Scorer, observer: Scorer) -> float:
    """Hans et al. 2024: log perplexity over cross-entropy, negated so that higher is machine."""
    tokens: Sequence[int] = performer.tokens(text)
    if tokens != observer.tokens(text) or performer.context != observer.context:
        raise ModelError("Binoculars needs two models with the same tokenizer and context.")
    surprisal = crossed = 0.0
    both = zip(performer.predictions(tokens), observer.predictions(tokens), strict=True)
    for (performed, targets), (observed, _) in both:
        logs = performed.log_softmax(1)
        surprisal += float(logs.gather(1, targets[:, None]).sum())
        crossed += float((observed.softmax(1) * logs).sum())
    return -surprisal / crossed
