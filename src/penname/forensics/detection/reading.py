"""One text as the detectors see it. Each model runs only if a method asks for it."""

import functools
import math
from collections.abc import Callable, Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from penname import defaults
from penname.forensics.detection.likelihood import Likelihood
from penname.forensics.detection.wording import pieces_of, wording_odds
from penname.models.scorer import Scorer, load_scorer
from penname.models.tagger import Tags, load_tagger, plain_words
from penname.text.sentences import sentences

# The lengths in words that calibration saw. Outside them, a text is treated as at the nearest.
LENGTHS = (35, 500)
# A token counts toward a passage only where its log odds are above this.
_NEUTRAL = 0.0


class Reading:
    def __init__(
        self,
        text: str,
        device: str = "auto",
        tagger: str = defaults.DETECTOR,
        scorer: str = defaults.SCORER,
    ) -> None:
        self.spans, self.words = plain_words(text)
        self.text, self.device = " ".join(self.words), device
        self.tagger_setting, self.scorer_setting = tagger, scorer
        self.length = math.log(np.clip(len(self.words), *LENGTHS) / 100)

    @property
    def scorer(self) -> Scorer:
        return load_scorer(self.scorer_setting, self.device, exact=False)

    @functools.cached_property
    def tags(self) -> Tags:
        return load_tagger(self.tagger_setting, self.device).tag(self.words)

    @functools.cached_property
    def likelihood(self) -> Likelihood:
        return Likelihood.of(self.text, self.scorer)

    def features(self, method: str) -> NDArray[np.float64]:
        """Evidence counts for more in a longer text, so each feature comes again times length."""
        values = np.array([*FEATURES[method](self), 1.0])
        return np.concatenate([values, values * self.length])

    def stretches(self) -> Iterator[range]:
        """The words of each run of sentences that does not read like a person's."""
        word_starts = np.cumsum([0, *(len(word) + 1 for word in self.words[:-1])])
        firsts = np.unique(np.searchsorted(word_starts, [s.start for s in sentences(self.text)]))
        firsts = firsts[firsts < len(self.words)]
        odds = np.logaddexp(self.tags.machine, self.tags.paraphrased) - _NEUTRAL
        gains = np.add.reduceat(np.bincount(self.tags.word, odds, len(self.words)), firsts)
        edges = [*firsts.tolist(), len(self.words)]
        start = end = 0
        total = best = 0.0
        for place, gain in enumerate([*gains.tolist(), -math.inf]):
            total += gain
            if total > best:
                best, end = total, place + 1
            if total <= 0:
                if best:
                    yield range(edges[start], edges[end])
                start, total, best = place + 1, 0.0, 0.0


def _classifier(reading: Reading) -> list[float]:
    machine, paraphrased = (
        float(reading.tags.machine.mean()),
        float(reading.tags.paraphrased.mean()),
    )
    return [machine, paraphrased, float(np.logaddexp(machine, paraphrased))]


def _wording(reading: Reading) -> list[float]:
    folder = load_tagger(reading.tagger_setting, reading.device).folder
    odds = wording_odds(pieces_of(reading.words), folder)
    return [*odds, float(np.logaddexp.reduce(odds))]


def _curvature(reading: Reading) -> list[float]:
    """For each hundred tokens, so that it does not grow past the calibrated lengths."""
    return [reading.likelihood.curvature() * 10 / math.sqrt(len(reading.likelihood.surprisals))]


def _extremes(reading: Reading) -> list[float]:
    """Curvature far out on either side tells of a sampler. Between, it tells little."""
    return [max(0.0, side * _curvature(reading)[0] - 1) for side in (1, -1)]


# So many of the fused features come first, from models that learnt the training genres.
LEARNT = 6
FEATURES: Mapping[str, Callable[[Reading], list[float]]] = {
    "fused": lambda reading: [
        *_classifier(reading),
        *_wording(reading),
        *_curvature(reading),
        *reading.likelihood.burstiness(),
        *_extremes(reading),
    ],
    "classifier": _classifier,
    "fast-detectgpt": _curvature,
    "burstiness": lambda reading: reading.likelihood.burstiness(),
    "uid": lambda reading: reading.likelihood.uniformity(),
}
