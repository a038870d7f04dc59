"""What the search tries to lower."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from penname.style.crowd import shipped_crowd
from penname.style.grams import Grams, all_grams
from penname.style.interface import passages_of

# How many passages of the author's own it takes to outweigh the crowd's rates.
_PRIOR_PASSAGES = 100
# An attacker is taken to hold the signed writing and as much again, and at least this much.
_LEAST_HELD = 5
_MOST_RARITY = 4
# These set a writer apart from careful prose, whether or not the signed writing shows them.
_UNTIDY = re.compile(r"\bi\b|[!?]{2,}|\.{2,}")
_UNTIDY_COST = 25


class _Counts:
    def __init__(self, passages: Sequence[str]) -> None:
        every = np.concatenate([all_grams(passage) for passage in (*passages, "")])
        self.grams, self.counts = np.unique(every, return_counts=True)
        self.passages = sum(map(len, passages)) / 400

    def __call__(self, grams: Grams) -> NDArray[np.intp]:
        places = np.searchsorted(self.grams, grams).clip(max=len(self.grams) - 1)
        return np.where(self.grams[places] == grams, self.counts[places], 0)


class AuthorLikeness:
    """How much more a wording scores with the author than with a stranger, over the whole draft.

    It stands for three attackers at once, on characters, on words and on sentence frames. Common
    n-grams that the author does not use count against, so the search moves toward ordinary writing,
    or toward a `decoy`'s, and gains nothing from oddity.
    """

    def __init__(self, draft: str, signed: Iterable[str], decoy: Iterable[str] = ()) -> None:
        self.draft = _Counts(passages_of(draft))
        self.signed, self.decoy = (
            _Counts([passage for text in texts for passage in passages_of(text)])
            for texts in (signed, decoy)
        )
        # One unit is a typical n-gram of the draft, however much is known of the author.
        self.unit = float(np.abs(self._values(self.draft.grams)).mean()) or 1.0

    def __call__(self, wording: str) -> float:
        untidiness = _UNTIDY_COST * len(_UNTIDY.findall(wording))
        return float(self._values(all_grams(wording)).sum()) / self.unit + untidiness

    def _values(self, grams: Grams) -> NDArray[np.float64]:
        share = np.minimum(np.exp(-shipped_crowd().rarity(grams), dtype=float), 0.97)
        crowd, signed, in_draft = -np.log1p(-share), self.signed(grams), self.draft(grams)
        seen = self.signed.passages
        rate = (signed + in_draft + _PRIOR_PASSAGES * crowd) / (
            seen + self.draft.passages + _PRIOR_PASSAGES
        )
        held = max(_LEAST_HELD, 2 * seen)
        unseen = (held - seen) * rate
        author = np.where(signed, 1 + np.log(np.maximum(signed, 1) + unseen), _expected(unseen))
        if self.decoy.passages:
            crowd = (crowd + self.decoy(grams) / self.decoy.passages) / 2
        rarity = 1 + np.minimum(-np.log1p(-((1 - share) ** _LEAST_HELD)), _MOST_RARITY)
        # Attackers damp repeats, so each use of an n-gram that the draft repeats counts for less.
        uses = np.maximum(in_draft, 1)
        damping = (1 + np.log(uses)) / uses
        return np.asarray(
            rarity**1.5 * (author - _expected(held * crowd)) * damping * (share < 0.9)
        )


def _expected(mean: NDArray[np.float64]) -> NDArray[np.float64]:
    """About the mean of 1 + log(count), taken as 0 for no count, where counts have this mean."""
    return np.log1p(1.3 * mean)
