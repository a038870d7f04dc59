"""BLEU against an unknown reference, of which we hold samples."""

import math
import re
from collections import Counter
from collections.abc import Sequence

_TOKEN = re.compile(r"\w+(?:['’-]\w+)*|\S")
_ORDERS = range(1, 5)

# An n-gram and which of its occurrences this is, so that clipping becomes set membership.
_Occurrence = tuple[tuple[str, ...], int]


def expected_bleu(candidates: Sequence[str], references: Sequence[str]) -> list[float]:
    """Each candidate's add-one smoothed BLEU, from its mean clipped matches over the references.

    This takes time in proportion to the number of texts, where pairing them would square it.
    """
    tokens = {text: _TOKEN.findall(text) for text in {*candidates, *references}}
    grams = {text: _occurrences(words) for text, words in tokens.items()}
    support = Counter(gram for text in references for gram in grams[text])
    reference_length = sum(len(tokens[text]) for text in references) / len(references)

    def score(text: str) -> float:
        length = len(tokens[text])
        matches = dict.fromkeys(_ORDERS, 0.0)
        for gram in grams[text]:
            matches[len(gram[0])] += support[gram] / len(references)
        precision = sum(math.log((matches[n] + 1) / (max(0, length - n + 1) + 1)) for n in _ORDERS)
        brevity = min(0.0, 1 - reference_length / length)
        return math.exp(precision / len(_ORDERS) + brevity)

    return [score(text) if tokens[text] else 0.0 for text in candidates]


def _occurrences(words: list[str]) -> list[_Occurrence]:
    counts = Counter(tuple(words[i : i + n]) for n in _ORDERS for i in range(len(words) - n + 1))
    return [(gram, nth) for gram, count in counts.items() for nth in range(count)]
