"""Choosing among a passage's inversions without seeing the original."""

import itertools
from collections.abc import Sequence

from penname.measures.bleu import expected_bleu
from penname.models.entailment import Entailment
from penname.text.facts import changes_names, keeps_verbatim, negations, numbers
from penname.text.passages import Passage

_FINALISTS = 8
# In BLEU. A narrow lead over the paraphrase is mostly noise, and would spoil a light edit.
_MARGIN = 0.04
# Low, since a true original seldom says exactly what its paraphrase does.
_LEAST_ENTAILMENT = 0.2


def choose(paraphrase: Passage, samples: Sequence[str], judge: Entailment | None) -> str:
    """The wording that agrees best with all the samples and keeps the paraphrase's claims.

    The paraphrase itself competes too, so there is always an answer.
    """
    candidates = list(dict.fromkeys([paraphrase.text, *samples]))
    agreement = dict(zip(candidates, expected_bleu(candidates, samples), strict=True))
    agreement[paraphrase.text] += _MARGIN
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
    )
