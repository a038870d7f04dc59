"""Inverting only what reads like a paraphrase. The paper assumes that this is known."""

from collections.abc import Sequence

import numpy as np

from penname import defaults
from penname.forensics.detection.reading import Reading
from penname.inversion.inverting import invert
from penname.style.choice import style_encoder
from penname.style.interface import passages_of

_INVERSIONS = 12


def paraphrase_odds(passage: str, device: str = "auto") -> float:
    reading = Reading(passage, device)
    return float(reading.tags.paraphrased.mean()) if reading.words else 0.0


def is_over_gate(passages: Sequence[str], odds: Sequence[float]) -> bool:
    """Inverting in vain costs little, so this asks far less than a verdict does."""
    return bool(np.average(odds, weights=[*map(len, passages)]) > 0)


def looks_paraphrased(passages: Sequence[str], device: str = "auto") -> bool:
    return is_over_gate(passages, [paraphrase_odds(passage, device) for passage in passages])


def farthest_inversion(text: str, device: str = "auto") -> str:
    """The paper's pick for detection (section 7): the sample least like the paraphrase in style."""
    samples = invert(text, _INVERSIONS, entailment=None, device=device).samples
    encoder = style_encoder(defaults.STYLE, [], device)
    vectors = encoder.embed([passages_of(some) for some in (text, *samples)])
    return samples[int(encoder.similarity(vectors[:1], vectors[1:]).argmin())]
