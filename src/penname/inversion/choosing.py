"""Choosing among a passage's inversions without seeing the original."""

import itertools
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from penname import defaults
from penname.measures.bleu import expected_bleu
from penname.models.entailment import Entailment
from penname.models.tagger import load_tagger, plain_words
from penname.text.facts import changes_names, keeps_verbatim, negations, numbers
from penname.text.passages import Passage
from penname.text.words import WORD, bare, common_words

_FINALISTS = 8
# What agreement with a wholly copied passage weighs, against agreement with the samples.
_LOYALTY = 0.5
# A true original often falls short of this, but so do many wordings that change a claim.
_LEAST_ENTAILMENT = 0.97


def copied_shares(text: str, prose: Sequence[Passage], device: str = "auto") -> list[float]:
    """How much of each passage the paraphraser seems to have left as it was.

    A passage is too short to tell alone, so the whole text's share counts as much as its own.
    """
    spans, words = plain_words(text)
    tags = load_tagger(defaults.DETECTOR, device).tag(words)
    copied, starts = expit(-tags.changed), np.array([span.start for span in spans])[tags.word]
    whole = float(copied.mean())
    parts = (copied[slice(*starts.searchsorted(passage.span))] for passage in prose)
    return [(float(own.mean()) + whole) / 2 if len(own) else whole for own in parts]


def choose(
    paraphrase: Passage, samples: Sequence[str], judge: Entailment | None, copied: float
) -> str:
    """The wording that agrees best with all the samples and keeps the paraphrase's claims.

    The paraphrase itself competes too, so there is always an answer. The inverter rewords a light
    edit as much as a heavy one, so the more was `copied`, the more the paraphrase's words count.
    """
    candidates = list(dict.fromkeys([paraphrase.text, *samples]))
    kept = np.array(expected_bleu(candidates, [paraphrase.text]))
    scores = expected_bleu(candidates, samples) + _LOYALTY * copied**2 * kept
    agreement = dict(zip(candidates, scores, strict=True))
    ranked = sorted(candidates, key=lambda candidate: -agreement[candidate])
    text, faithful = paraphrase.text, (c for c in ranked if _keeps_facts(paraphrase, c))
    for candidate in itertools.islice(faithful, _FINALISTS):
        both_ways = [(text, candidate), (candidate, text)]
        if candidate == text or not judge or min(judge.follows(both_ways)) >= _LEAST_ENTAILMENT:
            return candidate
    return text


def _keeps_facts(paraphrase: Passage, candidate: str) -> bool:
    text = paraphrase.text
    return (
        sorted(numbers(text)) == sorted(numbers(candidate))
        and not changes_names(text, candidate)
        and keeps_verbatim(candidate, paraphrase.fixed)
        and negations(text) == negations(candidate)
        # Reaching for a rare word, a small model often makes one up.
        and _rare_words(candidate) <= _rare_words(text)
    )


def _rare_words(text: str) -> set[str]:
    return set(map(bare, WORD.findall(text))) - common_words()
