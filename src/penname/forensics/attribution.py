"""The `attribute` verb: which of some candidates wrote a text, if any of them did."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from scipy.special import log_softmax

from penname import defaults
from penname.errors import InputError
from penname.forensics.calibration import load_calibration
from penname.forensics.comparison import Episodes, View, comparable_parts
from penname.forensics.evidence import Habit, PassagePair, nearest_passages, shared_habits
from penname.forensics.fusion import (
    Fusion,
    can_be_inverted,
    inverted,
    log_ratios,
    shipped_fusion,
)
from penname.forensics.gate import looks_paraphrased
from penname.style.choice import style_encoder
from penname.style.interface import StyleEncoder, passages_of
from penname.text.language import is_english
from penname.text.limits import require_text
from penname.text.words import texts_of

NAMING_THRESHOLD = 0.8
LEAST_WORDS = 60
_FEW_CANDIDATES = 5
_LITTLE_WRITING = 300


@dataclass(frozen=True)
class Attribution:
    """`scores` are best first. `habits` and `passages` concern the first, named or not.

    `probabilities` and `nobody` sum to one, given even odds that the author is a candidate.
    A single encoder is not calibrated, so it has scores only.
    """

    author: str | None
    reason: str
    scores: dict[str, float]
    probabilities: dict[str, float] = field(default_factory=dict)
    nobody: float | None = None
    cautions: tuple[str, ...] = ()
    habits: tuple[Habit, ...] = ()
    passages: tuple[PassagePair, ...] = ()


class Lineup:
    """Candidates' known writing, embedded once for any number of questions."""

    def __init__(
        self,
        candidates: Mapping[str, str | Iterable[str]],
        *,
        method: str | StyleEncoder = defaults.ATTRIBUTOR,
        device: str = "auto",
    ) -> None:
        self.names, self.device = sorted(candidates), device
        self.known = [distinct_passages(candidates[name]) for name in self.names]
        if not self.known or not all(self.known):
            raise InputError("Give at least one candidate, and some writing by each.")
        self.scorer: Fusion | View
        if method == defaults.ATTRIBUTOR:
            self.scorer = shipped_fusion(self.known, device)
        else:
            episodes = Episodes.of(self.known)
            if isinstance(method, str):
                method = style_encoder(method, episodes.sets, device)
            self.scorer = View(method, self.known, episodes)

    def attribute(self, texts: str | Iterable[str]) -> Attribution:
        """Judge one text, or several by one author together."""
        passages = distinct_passages(texts)
        require_text(" ".join(passages))
        if isinstance(self.scorer, Fusion):
            return self._calibrated(passages, self.scorer)
        similarities = self.scorer.similarities(
            self.scorer.encoder.embed(comparable_parts(passages))
        )
        scores = self.scorer.lead(similarities) if len(self.names) > 1 else similarities
        reason = "Unsure: a single encoder is not calibrated, so it only ranks."
        return Attribution(None, reason, self._ranked(scores))

    def _calibrated(self, passages: list[str], fusion: Fusion) -> Attribution:
        is_worth_it = can_be_inverted(passages) and looks_paraphrased(passages, self.device)
        inversions = inverted(passages, self.device) if is_worth_it else []
        query = fusion.embed(passages, inversions)
        parts = (fusion.features(query), fusion.conditions(passages, inversions))
        weights = np.array(load_calibration("attribute")["weights"])
        ratios = log_ratios(*map(torch.from_numpy, (*parts, weights))).numpy()
        log_chances = log_softmax([*(ratios - np.log(len(ratios))), 0.0])
        chances, best = np.exp(log_chances[:-1]), int(ratios.argmax())
        # Log odds. The leader's rest is summed directly, since its chance may round to one.
        rest = np.log1p(-np.minimum(chances, 0.5))
        rest[best] = np.logaddexp.reduce(np.delete(log_chances, best))
        doubt = self._doubt(passages, best, chances[best])
        return Attribution(
            author=None if doubt else self.names[best],
            reason=doubt or f"The probability is above {NAMING_THRESHOLD:.0%}.",
            scores=self._ranked(log_chances[:-1] - rest),
            probabilities=self._ranked(chances),
            nobody=float(np.exp(log_chances[-1])),
            cautions=self._cautions(best, paraphrased=bool(inversions)),
            habits=shared_habits(
                passages, self.known[best], query.whole["grams"], fusion.views["grams"], best
            ),
            passages=nearest_passages(passages, self.known[best], fusion.views["neural"].encoder),
        )

    def _doubt(self, passages: Sequence[str], best: int, chance: float) -> str | None:
        for what, some in (("the text", passages), ("the likeliest candidate's", self.known[best])):
            if not is_english(" ".join(some)):
                return f"Unsure: {what} does not look like English."
            if _words(some) < LEAST_WORDS:
                return f"Unsure: {what} has {_words(some)} words, and {LEAST_WORDS} are needed."
        if chance < NAMING_THRESHOLD:
            return f"Unsure: no candidate reaches a probability of {NAMING_THRESHOLD:.0%}."
        return None

    def _cautions(self, best: int, paraphrased: bool) -> tuple[str, ...]:
        cautions = {
            f"With fewer than {_FEW_CANDIDATES} candidates this is weak evidence: a shared genre "
            "or subject can pass for a shared author. Add others who write such texts.": (
                len(self.names) < _FEW_CANDIDATES
            ),
            f"There are under {_LITTLE_WRITING} known words by the likeliest candidate.": (
                _words(self.known[best]) < _LITTLE_WRITING
            ),
            "The text reads like a paraphrase, so likely originals were compared too.": paraphrased,
        }
        return tuple(caution for caution, applies in cautions.items() if applies)

    def _ranked(self, values: Iterable[float]) -> dict[str, float]:
        pairs = zip(self.names, map(float, values), strict=True)
        return dict(sorted(pairs, key=lambda pair: -pair[1]))


def attribute(
    texts: str | Iterable[str],
    candidates: Mapping[str, str | Iterable[str]],
    *,
    method: str | StyleEncoder = defaults.ATTRIBUTOR,
    device: str = "auto",
) -> Attribution:
    """Name the author of the texts, or nobody. For many questions, keep a `Lineup`."""
    return Lineup(candidates, method=method, device=device).attribute(texts)


def distinct_passages(texts: str | Iterable[str]) -> list[str]:
    """In a fixed order and without repeats, so that neither can sway the result."""
    distinct = sorted(set(texts_of(texts)))
    return list(dict.fromkeys(passage for text in distinct for passage in passages_of(text)))


def _words(passages: Sequence[str]) -> int:
    return sum(passage.count(" ") + 1 for passage in passages)
