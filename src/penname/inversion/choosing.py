"""Choosing among a passage's inversions without seeing the original."""

from collections.abc import Sequence

from penname.measures.bleu import expected_bleu
from penname.text.facts import changes_names, keeps_verbatim, negations, numbers
from penname.text.passages import Passage


def choose(paraphrase: Passage, samples: Sequence[str]) -> str:
    """The wording that agrees best with all the samples and keeps the paraphrase's facts.

    The paraphrase itself competes too, so there is always an answer.
    """
    candidates = list(dict.fromkeys([paraphrase.text, *samples]))
    agreement = dict(zip(candidates, expected_bleu(candidates, samples), strict=True))
    ranked = sorted(candidates, key=lambda candidate: -agreement[candidate])
    return next(candidate for candidate in ranked if _keeps_facts(paraphrase, candidate))


def _keeps_facts(paraphrase: Passage, candidate: str) -> bool:
    text = paraphrase.text
    return (
        sorted(numbers(text)) == sorted(numbers(candidate))
        and not changes_names(text, candidate)
        and keeps_verbatim(candidate, paraphrase.fixed)
        and negations(text) == negations(candidate)
    )
