"""The inversion paper's four ways to score a set of inversions against texts (section 4.3)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sacrebleu import BLEU

from penname import defaults
from penname.errors import InputError
from penname.models.encoder import load_sentence_encoder
from penname.style.choice import style_encoder
from penname.style.interface import StyleEncoder, Vectors, passages_of
from penname.style.neural import PassageMean
from penname.text.limits import require_text

SCORINGS = ("single", "expected", "max", "aggregate")
_BLEU = BLEU(smooth_method="none", effective_order=True)


def score(
    samples: Sequence[str],
    text: str,
    *,
    style: str = defaults.STYLE,
    meaning: str = defaults.SENTENCES,
    device: str = "auto",
) -> dict[str, dict[str, float]]:
    """How near some inversions are to a text, by measure and then by scoring.

    Against the true original, "max" is an oracle: nobody without the original can pick it.
    """
    for some in (text, *(samples or [""])):
        require_text(some)
    own = [passages_of(text)]
    encoders = {
        "meaning": PassageMean(load_sentence_encoder(meaning, device).encode),
        "style": style_encoder(style, [*own, *map(passages_of, samples)], device),
    }
    table = {"bleu": bleu_scores(samples, text)}
    for name, encoder in encoders.items():
        scores = similarities(samples, encoder.embed(own), encoder)
        table[name] = {scoring: float(values[0]) for scoring, values in scores.items()}
    return table


def bleu(candidate: str, reference: str) -> float:
    return _BLEU.sentence_score(candidate, [reference]).score / 100


def bleu_scores(samples: Sequence[str], text: str) -> dict[str, float]:
    """ "aggregate" pools the n-gram counts of all the samples."""
    distinct = list(dict.fromkeys(samples))
    each = [bleu(sample, text) for sample in distinct]
    pooled = _BLEU.corpus_score(distinct, [[text] * len(distinct)]).score / 100
    return dict(zip(SCORINGS, (each[0], float(np.mean(each)), max(each), pooled), strict=True))


def similarities(
    samples: Sequence[str], targets: Vectors, encoder: StyleEncoder
) -> dict[str, NDArray[np.float32]]:
    """By scoring, one score for each embedded target. "aggregate" embeds the samples as one set."""
    sets = [passages_of(sample) for sample in dict.fromkeys(samples)]
    pooled = [passage for passages in sets for passage in passages]
    scores = encoder.similarity(encoder.embed([*sets, pooled]), targets)
    each = scores[:-1]
    return dict(zip(SCORINGS, (each[0], each.mean(0), each.max(0), scores[-1]), strict=True))


def require_scoring(scoring: str) -> None:
    if scoring not in SCORINGS:
        raise InputError(f"There is no scoring '{scoring}'. Choose from: {', '.join(SCORINGS)}.")
