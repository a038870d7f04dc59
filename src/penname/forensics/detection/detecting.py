"""The `detect` verb: human, machine-written or paraphrased, and which words."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from penname import defaults
from penname.errors import InputError
from penname.forensics.calibration import load_calibration
from penname.forensics.detection.likelihood import binoculars
from penname.forensics.detection.perturbing import perturbation_gap
from penname.forensics.detection.reading import FEATURES, LENGTHS, Reading
from penname.forensics.gate import farthest_inversion, looks_paraphrased
from penname.models.generator import load_generator
from penname.models.scorer import load_scorer
from penname.models.tagger import load_tagger
from penname.style.interface import passages_of
from penname.text.language import is_english
from penname.text.limits import require_text
from penname.text.spans import Span

METHODS = (*FEATURES, "binoculars", "detectgpt")
# The share of human texts that may be flagged: as a whole, and for one passage in them.
WHOLE_RATE, PASSAGE_RATE = 0.008, 0.002
_TAGGING = ("fused", "classifier")
_FAMILY_CHANCE = 0.7
# In log odds. People pass for a model far more often than for a paraphraser.
_MACHINE_DOUBT = 1.5


@dataclass(frozen=True)
class Detection:
    """`machine` and `paraphrased` are each a probability against a human writer, at even odds.

    `machine` is that a model wrote the words, whether afresh or as a paraphrase.
    `score` is the method's own, and higher is less human. `passages` are the stretches that were
    flagged, and `spans` the words in them that a paraphraser probably changed.
    """

    verdict: str
    reason: str
    score: float
    machine: float | None = None
    paraphrased: float | None = None
    spans: tuple[Span, ...] = ()
    passages: tuple[Span, ...] = ()
    family: str | None = None
    # The same judgement of the text's likely original, where that was asked for.
    original: Detection | None = None


def detect(
    text: str,
    *,
    method: str = "fused",
    model: str | None = None,
    invert: bool = False,
    device: str = "auto",
) -> Detection:
    """Judge who or what wrote a text. A `model` of your own gives a score and no verdict."""
    if method not in METHODS:
        raise InputError(f"There is no method '{method}'. Choose from: {', '.join(METHODS)}.")
    if model and method not in ("classifier", "fast-detectgpt", "binoculars", "detectgpt"):
        raise InputError(f"The method '{method}' is fitted to its own models, and takes no other.")
    require_text(text)
    chosen = {"tagger" if method == "classifier" else "scorer": model} if model else {}
    reading = Reading(text, device, **chosen)
    if not reading.words:
        raise InputError("The text has no visible words.")
    if model or method not in FEATURES:
        reason = "Unsure: this method and model are not calibrated, so there is only a score."
        result = Detection("unsure", reason, _own_score(reading, method))
    else:
        result = judged(reading, method)
    if invert and not _doubt(reading) and looks_paraphrased(passages_of(reading.text), device):
        original = detect(
            farthest_inversion(reading.text, device), method=method, model=model, device=device
        )
        return replace(result, original=replace(original, spans=(), passages=()))
    return result


def suspicion(odds: NDArray[np.float64]) -> Any:
    """From the log odds of machine-written and of paraphrased, the score that a bar applies to."""
    return np.logaddexp(odds[0] - _MACHINE_DOUBT, odds[1])


def _odds(reading: Reading, method: str) -> NDArray[np.float64]:
    fitted = load_calibration("detect")["methods"][method]
    return np.asarray(
        np.array([fitted["machine"], fitted["paraphrased"]]) @ reading.features(method)
    )


def _is_over_bar(reading: Reading, method: str, strictness: float = 1) -> bool:
    """At a `strictness` of n, a human text passes the bar n times less often."""
    fitted = load_calibration("detect")["methods"][method]
    bar = np.dot(fitted["bar"], [1, reading.length]) + fitted["tail"] * math.log(strictness)
    return bool(suspicion(_odds(reading, method)) > bar)


def _flagged_passages(reading: Reading, method: str) -> Iterator[range]:
    """Each is judged as a text of its own. A longer text has more chances to hold an odd one."""
    for words in reading.stretches():
        if LENGTHS[0] <= len(words) < len(reading.words):
            part = Reading(" ".join(reading.words[words.start : words.stop]), reading.device)
            if _is_over_bar(
                part, method, len(reading.words) / len(words) * WHOLE_RATE / PASSAGE_RATE
            ):
                yield words


def _own_score(reading: Reading, method: str) -> float:
    if method == "binoculars":
        observer = load_scorer(defaults.OBSERVER, reading.device, exact=False)
        return binoculars(reading.text, reading.scorer, observer)
    if method == "detectgpt":
        filler = load_generator(defaults.FILLER, reading.device)
        return perturbation_gap(reading.words, reading.scorer, filler)
    return FEATURES[method](reading)[-1] if method in _TAGGING else reading.likelihood.curvature()


def judged(reading: Reading, method: str) -> Detection:
    """By a calibrated method. Several methods can share one reading, and so its models' work."""
    odds = _odds(reading, method)
    score = float(suspicion(odds))
    shown = reading.likelihood.curvature() if method == "fast-detectgpt" else score
    # Most genres were learnt from paraphrases alone, so any model's text in them reads as one.
    numbers = (shown, float(expit(odds.max())), float(expit(odds[1])))
    if doubt := _doubt(reading):
        return Detection("unsure", doubt, *numbers)
    flagged, reason = [], "Fewer than 1 in 100 human texts of this length score so high."
    if _is_over_bar(reading, method):
        flagged = [range(len(reading.words))]
    if method not in _TAGGING and flagged:
        return Detection("machine", reason, *numbers)
    # A text that is mostly the writer's own is never marked as a whole.
    is_whole = flagged and 2 * sum(map(len, reading.stretches())) >= len(reading.words)
    if method in _TAGGING and not is_whole and (parts := list(_flagged_passages(reading, method))):
        flagged, reason = parts, "A passage scores higher than any in 99 of 100 human texts."
    if flagged:
        return _described(reading, flagged, reason, numbers)
    if max(odds) > 0:
        return Detection("unsure", "Unsure: human texts too often score like this one.", *numbers)
    return Detection("human", "Nothing sets it apart from human writing.", *numbers)


def _doubt(reading: Reading) -> str | None:
    if not is_english(reading.text):
        return "Unsure: the text does not look like English."
    if len(reading.words) < LENGTHS[0]:
        return f"Unsure: the text has {len(reading.words)} words, and {LENGTHS[0]} are needed."
    return None


def _described(
    reading: Reading, flagged: list[range], reason: str, numbers: tuple[float, float, float]
) -> Detection:
    tags, is_flagged = reading.tags, np.zeros(len(reading.words), bool)
    for words in flagged:
        is_flagged[words] = True
    inside = is_flagged[tags.word]
    is_paraphrase = tags.paraphrased[inside].mean() > tags.machine[inside].mean()
    is_changed = np.bincount(tags.word, tags.changed, len(reading.words)) > 0
    chances = softmax(tags.families[inside].mean(0))
    families = load_tagger(reading.tagger_setting, reading.device).families
    return Detection(
        "paraphrased" if is_paraphrase else "machine",
        reason,
        *numbers,
        spans=_runs(reading, (is_changed & is_flagged).tolist()) if is_paraphrase else (),
        passages=_runs(reading, is_flagged.tolist()),
        family=families[chances.argmax()] if chances.max() >= _FAMILY_CHANCE else None,
    )


def _runs(reading: Reading, is_marked: list[bool]) -> tuple[Span, ...]:
    groups = itertools.groupby(zip(is_marked, reading.spans, strict=True), lambda pair: pair[0])
    runs = ([span for _, span in group] for marked, group in groups if marked)
    return tuple(Span(spans[0].start, spans[-1].end) for spans in runs)


def batch_summary(verdicts: list[str]) -> str:
    flagged = sum(verdict in ("machine", "paraphrased") for verdict in verdicts)
    chance = len(verdicts) * (WHOLE_RATE + PASSAGE_RATE)
    return (
        f"Flagged {flagged} of {len(verdicts)} texts. If people wrote them all, expect about "
        f"{chance:.1f} false flags, and more in a genre unlike those it was calibrated on."
    )
