"""Fitting `detect`'s probabilities, and its bars at each length, on texts that it never learnt."""

import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binom
from sklearn.linear_model import LogisticRegression, QuantileRegressor

from penname import defaults
from penname.forensics.detection.detecting import WHOLE_RATE, suspicion
from penname.forensics.detection.reading import FEATURES, LEARNT, LENGTHS, Reading
from penname.models.adapters import read_record
from penname.models.tagger import HUMAN, MACHINE, PARAPHRASED
from penname.shipped import WEIGHTS
from penname.text.rows import read_records
from penname.text.sentences import sentences
from penname.training.origins import Sample, read_origins

# The most texts of one origin from one genre of one file.
_EACH = {HUMAN: 100, MACHINE: 50, PARAPHRASED: 8}
_PRACTICE_PAIRS = 160
_TAIL = 0.04
_COPIES, _STRAY = 4, 0.5
_FEW_TEXTS = 20


class Measured(NamedTuple):
    genre: str
    origin: int
    words: int
    features: dict[str, NDArray[np.float64]]


def calibrate_detect(data: Path, device: str = "auto") -> dict[str, Any]:
    return fit_detect([measure(genre, sample, device) for genre, sample in cases(data)])


def cases(data: Path) -> Iterator[tuple[str, Sample]]:
    """Texts cut to varied lengths. What training left out is left out here too."""
    rng, practice = random.Random(0), data / "practice" / "lineup"
    valid = read_origins(data, read_record(WEIGHTS / defaults.DETECTOR)["leave_out"])["valid"]
    groups = [
        (" ".join(genre).strip(), rng.sample(some, min(len(some), _EACH[origin])))
        for origin, genres in valid.items()
        for genre, some in genres.items()
    ]
    pairs = rng.sample(
        rows := read_records(practice / "pairs.jsonl.gz"), min(len(rows), _PRACTICE_PAIRS)
    )
    essays = [Sample(row["text"], HUMAN) for row in read_records(practice / "learners.jsonl.gz")]
    groups += [
        ("practice", [Sample(row["original"], HUMAN) for row in pairs]),
        ("practice", [Sample(row["paraphrase"], PARAPHRASED) for row in pairs]),
        # The same essays at two lengths: they are the nearest that we have to a class's.
        ("essays", essays * 2),
    ]
    for genre, sample in ((genre, sample) for genre, some in groups for sample in some):
        words = math.exp(rng.uniform(*np.log([LENGTHS[0] + 10, LENGTHS[1]])))
        ends = [span.end for span in sentences(sample.text) if span.start < 5.5 * words]
        if len((text := sample.text[: ends[-1]]).split()) >= LENGTHS[0]:
            yield genre, sample._replace(text=text)


def measure(genre: str, sample: Sample, device: str) -> Measured:
    reading = Reading(sample.text, device)
    features = {method: reading.features(method) for method in FEATURES}
    return Measured(genre, sample.origin, len(reading.words), features)


def fit_detect(found: Sequence[Measured]) -> dict[str, Any]:
    origins, words = np.array([(m.origin, m.words) for m in found]).T
    is_human = origins == HUMAN
    lengths = np.log(np.clip(words[is_human], *LENGTHS) / 100)[:, None]
    # Formal genres have few texts here and draw the most false flags, so each genre counts alike.
    sizes = Counter(genres := [m.genre for m in found if m.origin == HUMAN])
    shares = [1 / max(sizes[genre], _FEW_TEXTS) for genre in genres]
    methods = {}
    for method in FEATURES:
        features = np.array([m.features[method] for m in found])
        rows, labels = _shaken(features, origins) if method == "fused" else (features, origins)
        weights = [_odds(rows, labels, origin) for origin in (MACHINE, PARAPHRASED)]
        scores = suspicion(np.array(weights) @ features[is_human].T)
        line = QuantileRegressor(quantile=1 - _safe_rate(len(scores)), alpha=0)
        line.fit(lengths, scores, shares)
        bar = [float(line.intercept_), float(line.coef_[0])]
        methods[method] = {
            "machine": weights[0],
            "paraphrased": weights[1],
            "bar": bar,
            "tail": _tail(scores),
        }
    return {"methods": methods, "texts": np.bincount(origins).tolist()}


def _safe_rate(texts: int) -> float:
    """The share of these texts to flag, to be 90% sure of the promised rate among others."""
    return max(1.0, float(binom.ppf(0.1, texts, WHOLE_RATE))) / texts


def _shaken(
    features: NDArray[np.float64], origins: NDArray[np.intp]
) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """Copies whose learnt features stray together, as they do in a genre that training lacked."""
    copies, half = np.tile(features, (_COPIES, 1)), features.shape[1] // 2
    shifts = np.random.default_rng(0).normal(0, _STRAY, (len(copies), 1))
    shifts = shifts * features[origins == HUMAN, :LEARNT].std(0)
    copies[:, :LEARNT] += shifts
    copies[:, half : half + LEARNT] += shifts * copies[:, -1:]
    return copies, np.tile(origins, _COPIES)


def _odds(features: NDArray[np.float64], origins: NDArray[np.intp], origin: int) -> list[float]:
    """The weights of one origin's log odds against a human writer."""
    rows = (origins == HUMAN) | (origins == origin)
    model = LogisticRegression(
        alpha=1 / 0.3, fit_intercept=False, class_weight="balanced", max_iter=2000
    )
    weights: list[float] = model.fit(features[rows], origins[rows] == origin).coef_[0].tolist()
    return weights


def _tail(scores: NDArray[np.float64]) -> float:
    """The scale of an exponential tail of the highest scores."""
    level = float(np.quantile(scores, 1 - _TAIL))
    return float((scores[scores >= level] - level).mean())
