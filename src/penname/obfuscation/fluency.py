"""What a change costs in naturalness, by a language model that reads it in its place."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from penname.measures.uid import variance
from penname.models.scorer import Scorer
from penname.text.edits import Edit, apply_edits

# In nats. A change that costs more is a slip of grammar or idiom more often than not.
_MOST_COST = 4.5
_MOST_CREDIT = 2.0
# How many tokens after a change are read again.
_REACH = 3


@dataclass(frozen=True)
class Fluency:
    """`price` is the disguise that one nat must buy. `uid` rewards moving surprisal's variance."""

    scorer: Scorer
    price: float
    uid: float = 0.0

    def __call__(self, text: str, changes: Sequence[Edit]) -> list[float]:
        wordings = [f" {apply_edits(text, [change])}" for change in changes]
        before, *afters = self.scorer.variant_surprisals(f" {text}", wordings, _REACH)
        return [self._cost(before, after) for after in afters]

    def _cost(self, before: list[float], after: list[float]) -> float:
        if (nats := sum(after) - sum(before)) > _MOST_COST:
            return math.inf
        shift = abs(variance(after) - variance(before)) if self.uid else 0.0
        return self.price * max(nats, -_MOST_CREDIT) - self.uid * shift
