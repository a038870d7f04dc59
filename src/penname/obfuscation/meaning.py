"""The two guards that need a model. They see only what has passed the rules."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from penname.models.entailment import Entailment
from penname.models.generator import Seq2Seq
from penname.obfuscation.changes import content_words
from penname.obfuscation.substitutions import is_respelling, is_same_words, swaps
from penname.text.edits import Edit, apply_edits
from penname.text.spans import Span
from penname.text.words import WORD, folded

# In nats: what an edit may cost, and how much more for each word that it replaces.
_ALLOWANCE, _PER_WORD = 3.0, 1.0
_FUNCTION_WORD_SHARE = 0.5
# How surprised the rewriter may be by an edit in all, and by any of the next few tokens.
_OWN_WORDS, _ONWARD, _REACH = 4.0, 4.5, 4


@dataclass(frozen=True)
class BothWays:
    """Each of two wordings must follow from the other."""

    model: Entailment
    threshold: float = 0.9

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[bool]:
        # The same words in the same order need no asking.
        reworded = [pair for pair in pairs if not all(is_same_words(*s) for s in swaps(*pair))]
        forward = self._following(reworded)
        both = set(self._following([(new, old) for old, new in forward]))
        refused = {(old, new) for old, new in reworded if (new, old) not in both}
        return [pair not in refused for pair in pairs]

    def _following(self, pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
        chances = self.model.follows(pairs)
        return [pair for pair, p in zip(pairs, chances, strict=True) if p >= self.threshold]


@dataclass(frozen=True)
class RoundTrip:
    """A sound edit is one that the rewriter expects in its place, and the inverter can see through.

    One pass each way scores all of a passage's edits. It finds the near misses and the broken
    grammar that entailment lets by.
    """

    rewriter: Seq2Seq
    inverter: Seq2Seq

    def __call__(self, trials: Sequence[tuple[str, Sequence[Edit]]]) -> list[list[float]]:
        """Each edit's loss of meaning. Above 1 is too much."""
        pairs = [(text, apply_edits(text, edits)) for text, edits in trials]
        there = self.rewriter.surprisals(pairs)
        back = self.inverter.surprisals([(new, text) for text, new in pairs])
        return [
            [
                0.0 if _is_tidying(text, edit) else max(oddness, _loss(text, edit, old_tokens))
                for edit, oddness in zip(edits, _oddness(edits, new_tokens), strict=True)
            ]
            for (text, edits), new_tokens, old_tokens in zip(trials, there, back, strict=True)
        ]


def _is_tidying(text: str, edit: Edit) -> bool:
    """The models expect a writer's habits to be copied, so they are not asked about these."""
    old = re.sub(r"([!?])[!?]+", r"\1", text[edit.start : edit.end])
    if edit.end == len(text):
        old = re.sub(r"\.{2,}$", ".", old)
    return old.lower() == edit.replacement.lower()


def _oddness(edits: Sequence[Edit], tokens: Sequence[tuple[Span, float]]) -> Iterator[float]:
    """An edit answers for its own words, and for how the text reads on until the next edit."""
    shifts = itertools.accumulate((len(e.replacement) - e.end + e.start for e in edits), initial=0)
    starts = [edit.start + shift for edit, shift in zip(edits, shifts, strict=False)]
    for edit, start, stop in zip(edits, starts, [*starts[1:], math.inf], strict=True):
        end = start + len(edit.replacement)
        own = sum(nats for span, nats in tokens if start < span.end <= end)
        onward = [nats for span, nats in tokens if end < span.end <= stop]
        yield max(own / _OWN_WORDS, max(onward[:_REACH], default=0) / _ONWARD)


def _loss(text: str, edit: Edit, tokens: Sequence[tuple[Span, float]]) -> float:
    """Letter case, spelling and punctuation are style, and so are free to be unguessable."""
    new_words = WORD.findall(folded(edit.replacement))
    lost = [
        word
        for word in WORD.finditer(text, edit.start, edit.end)
        if not any(is_respelling(folded(word[0]), other) for other in new_words)
    ]
    cost = 0.0
    for word in lost:
        nats = sum(value for span, value in tokens if word.start() < span.end <= word.end())
        cost += nats * (1 if content_words(word[0]) else _FUNCTION_WORD_SHARE)
    added = len(content_words(edit.replacement)) - len(content_words(text[edit.start : edit.end]))
    # Nothing in the original can vouch for a word that replaces none.
    cost += max(0, added) * (_PER_WORD if lost else 2 * _ALLOWANCE)
    return cost / (_ALLOWANCE + _PER_WORD * min(len(lost), 4))
