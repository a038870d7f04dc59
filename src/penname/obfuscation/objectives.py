"""What the search tries to lower."""

import re
from collections.abc import Iterable

import numpy as np

from penname.style.crowd import shipped_crowd
from penname.style.grams import all_grams
from penname.style.interface import passages_of
from penname.style.weighted_grams import counted

# How many passages of the author's own it takes to outweigh the crowd's rates.
_PRIOR_PASSAGES = 60
# An attacker is taken to hold the signed writing and this many passages that we have not seen.
_UNSEEN_PASSAGES = 3
_STRANGERS_PASSAGES = 5
# These set a writer apart from careful prose, whether or not the signed writing shows them.
_UNTIDY = re.compile(r"\bi\b|[!?]{2,}|\.{2,}")
_UNTIDY_COST = 15


class AuthorLikeness:
    """How much likelier a wording's n-grams are in the author's writing than in a stranger's.

    Rare n-grams count most. Common ones that the author does not use count against, so the search
    moves toward ordinary writing and gains nothing from oddity.
    """

    def __init__(self, draft: str, signed: Iterable[str]) -> None:
        known = [passage for text in signed for passage in passages_of(text)]
        passages = known + passages_of(draft)
        self.grams, counts = counted(passages)
        crowd = np.exp(-shipped_crowd().rarity(self.grams))
        self.prior_share = _PRIOR_PASSAGES / (_PRIOR_PASSAGES + len(passages))
        self.rates = self.prior_share * crowd + (1 - self.prior_share) * counts / len(passages)
        if known:
            self.rates[np.searchsorted(self.grams, counted(known)[0])] = 1
        self.strangers_passages = max(_STRANGERS_PASSAGES, len(known) + _UNSEEN_PASSAGES)

    def __call__(self, wording: str) -> float:
        grams = all_grams(wording)
        rarity = shipped_crowd().rarity(grams)
        crowd = np.exp(-rarity)
        places = np.searchsorted(self.grams, grams).clip(max=len(self.grams) - 1)
        rates = np.where(self.grams[places] == grams, self.rates[places], self.prior_share * crowd)
        with_author = 1 - (1 - rates) ** _UNSEEN_PASSAGES
        with_stranger = 1 - (1 - crowd) ** self.strangers_passages
        untidiness = _UNTIDY_COST * len(_UNTIDY.findall(wording)) / max(1, len(wording))
        return float(np.mean((1 + rarity) * (with_author - with_stranger))) + untidiness
