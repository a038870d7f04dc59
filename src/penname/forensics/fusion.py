"""The default attributor's evidence, and how it becomes probabilities."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from torch.nn.functional import softplus

from penname import defaults
from penname.forensics.cohorts import Cohort, load_cohort
from penname.forensics.comparison import (
    MOST_EPISODES,
    Discriminant,
    Episodes,
    Scores,
    View,
    comparable_parts,
)
from penname.inversion.inverting import invert
from penname.shipped import WEIGHTS
from penname.style.interface import StyleEncoder, Vectors
from penname.style.neural import PassageMean, load_style_network
from penname.style.subject import subject_encoder
from penname.style.weighted_grams import learnt_encoder
from penname.text.language import is_english

FEATURES, CONDITIONS = 7, 6
LEADS, LIKENESSES = slice(0, 3), slice(4, 7)
# The sizes that calibration saw. Outside them, evidence is weighed as at the nearest.
_CHARACTERS = (250, 12_000)
_MOST_CANDIDATES = 100
_INVERSIONS = 6
_OWN_SHARE = 0.25
# No stranger reaches this log ratio, but a colleague on the same subject can. So evidence past it
# is discounted, and two candidates who are both far past it share the probability.
_KINDRED, _DISCOUNT = 7.0, 0.75

Encode = Callable[[Sequence[str]], NDArray[np.float32]]
# Each is the whole of the text in question, in passages.
Inversions = Sequence[Sequence[str]]


def can_be_inverted(passages: Sequence[str]) -> bool:
    text = " ".join(passages)
    return len(text) >= _CHARACTERS[0] and is_english(text)


def inverted(passages: Sequence[str], device: str = "auto") -> list[list[str]]:
    samples = invert("\n\n".join(passages), _INVERSIONS, entailment=None, device=device).samples
    return [sample.split("\n\n") for sample in samples]


def fused_encoders(device: str = "auto") -> dict[str, StyleEncoder]:
    return {
        "grams": learnt_encoder(),
        "neural": PassageMean(_remembering(load_style_network(defaults.STYLE, device).encode)),
        "subject": PassageMean(_remembering(subject_encoder(device))),
    }


def _remembering(encode: Encode) -> Encode:
    """A passage is wanted for its author's profile, for its episode, and as evidence."""
    known: dict[str, NDArray[np.float32]] = {}

    def remembered(passages: Sequence[str]) -> NDArray[np.float32]:
        if new := [passage for passage in dict.fromkeys(passages) if passage not in known]:
            known.update(zip(new, encode(new), strict=True))
        return np.stack([known[passage] for passage in passages])

    return remembered


class Query(NamedTuple):
    """By encoder: the text's one vector, and those of its `comparable_parts`."""

    whole: dict[str, Vectors]
    parts: dict[str, Vectors]
    is_paraphrase: bool


def embedded(
    encoders: Mapping[str, StyleEncoder], passages: Sequence[str], inversions: Inversions
) -> Query:
    """Inversions bring back some of the author's n-grams. The neural views gain too little."""
    whole = {name: encoder.embed([passages]) for name, encoder in encoders.items()}
    if inversions:
        shares = sparse.csr_array(np.full((1, len(inversions)), 1 / len(inversions), "f"))
        pooled = shares @ encoders["grams"].embed(inversions)
        whole["grams"] = _OWN_SHARE * whole["grams"] + (1 - _OWN_SHARE) * pooled
    if len(parts := comparable_parts(passages)) == 1:
        return Query(whole, whole, bool(inversions))
    own = max(1, round(len(inversions) * _OWN_SHARE / (1 - _OWN_SHARE)))
    mixed = parts * own + [part for some in inversions for part in comparable_parts(some)]
    by_part = {
        n: encoder.embed(mixed if n == "grams" else parts) for n, encoder in encoders.items()
    }
    return Query(whole, by_part, bool(inversions))


class Fusion:
    """For each encoder, a candidate's lead over the others and their likeness above background."""

    def __init__(
        self,
        candidates: Sequence[Sequence[str]],
        encoders: Mapping[str, StyleEncoder],
        cohorts: Mapping[str, Cohort],
    ) -> None:
        episodes = Episodes.of(candidates)
        self.cohorts = cohorts
        self.views = {
            n: View(e, candidates, episodes, cohorts[n].spread) for n, e in encoders.items()
        }
        self.expected = {n: cohorts[n].expected(view.profiles) for n, view in self.views.items()}
        self.sizes = np.array([sum(map(len, passages)) for passages in candidates])
        self.discriminant = None
        if len(episodes.sets) <= MOST_EPISODES:
            weights = [cohorts["grams"].spread / cohorts[name].spread for name in self.views]
            self.discriminant = Discriminant([*self.views.values()], weights, episodes.owners)

    def embed(self, passages: Sequence[str], inversions: Inversions) -> Query:
        return embedded({n: view.encoder for n, view in self.views.items()}, passages, inversions)

    def features(self, query: Query) -> Scores:
        """A row for each candidate. Higher is likelier in every column."""
        leads, likenesses, wholes = [], [], []
        for name, view in self.views.items():
            cohort, whole, parts = self.cohorts[name], query.whole[name], query.parts[name]
            if query.is_paraphrase:
                whole, parts = map(cohort.without_paraphraser, (whole, parts))
            background = (self.expected[name] + cohort.expected(whole)) / 2
            leads.append(view.lead(view.similarities(parts)))
            likenesses.append((view.similarities(whole) - background) / cohort.spread)
            wholes.append(whole)
        learnt = self.discriminant.lead(wholes) if self.discriminant else leads[0]
        return np.column_stack([*leads, learnt, *likenesses])

    def conditions(self, passages: Sequence[str], inversions: Inversions) -> Scores:
        """What decides how far each feature is to be trusted, for each candidate."""
        count = min(len(self.sizes), _MOST_CANDIDATES)
        lengths = (sum(map(len, passages)), self.sizes)
        amounts = [np.log(np.clip(length, *_CHARACTERS) / 2000) for length in lengths]
        columns = [1.0, *amounts, 1 / count, np.log(count) / 4, float(bool(inversions))]
        return np.column_stack(np.broadcast_arrays(*columns))


def shipped_fusion(candidates: Sequence[Sequence[str]], device: str = "auto") -> Fusion:
    encoders = fused_encoders(device)
    cohorts = {name: load_cohort(name, WEIGHTS / "calibration") for name in encoders}
    return Fusion(candidates, encoders, cohorts)


def log_ratios(
    features: torch.Tensor, conditions: torch.Tensor, weights: torch.Tensor
) -> torch.Tensor:
    """Log likelihood ratios: each feature with a positive weight that the conditions set."""
    terms = conditions @ weights
    ratios = (softplus(terms[:, :-1]) * features).sum(1) + terms[:, -1]
    return ratios - _DISCOUNT * softplus(ratios - _KINDRED)
