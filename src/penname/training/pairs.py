"""Real paraphrase pairs, cleaned, and cut into the units that the generators decode."""

import itertools
import random
import re
from collections.abc import Iterator
from typing import NamedTuple

from penname.models.prompts import without_chatter
from penname.text.facts import lacks_name, negations, numbers
from penname.text.spans import one_line
from penname.training.alignment import Match, align

# Markup, code and pre-tokenised punctuation would teach the generators to write them.
_JUNK = re.compile(r"\*\*|##|[{}\\|<>�]|\w [’'] |\w n't|\w [,.] \w|``|\[ ?\w+ ?\]")
_MOST_CHARACTERS = 2500
_LONGEST_UNIT = 700
# Matches per unit: mostly single sentences, then short windows, then whole paragraphs.
_UNIT_SIZES = (1, 1, 1, 1, 1, 2, 2, 3, 12)


class Pair(NamedTuple):
    original: str
    paraphrase: str


def cleaned(pair: Pair) -> Pair:
    """The pair without the paraphraser's lead-in, closing note or enclosing quotation marks."""
    return Pair(one_line(pair.original), one_line(without_chatter(pair.paraphrase, pair.original)))


def faithful_stretches(pair: Pair, *, strict: bool) -> list[list[Match]]:
    """Runs of aligned sentences that kept their facts. Replies and summaries give none.

    `strict` also asks for the same negations and a real change of wording, as the rewriter's
    guards will.
    """
    original, paraphrase = cleaned(pair)
    if not 0.65 * len(original) < len(paraphrase) < min(1.6 * len(original), _MOST_CHARACTERS):
        return []
    groups = itertools.groupby(align(original, paraphrase), lambda m: _is_faithful(m, strict))
    return [list(matches) for faithful, matches in groups if faithful]


def _is_faithful(match: Match, strict: bool) -> bool:
    original, paraphrase, overlap = match
    # Short sentences can be reworded wholly; for long ones that means a wrong alignment.
    least_overlap = min(0.22, len(original) / 300)
    return (
        bool(original and paraphrase)
        and least_overlap <= overlap <= (0.8 if strict else 1.0)
        and 0.7 * len(original) - 10 < len(paraphrase) < 1.45 * len(original) + 12
        and not (_JUNK.search(original) or _JUNK.search(paraphrase))
        and _figures(original) == _figures(paraphrase)
        and not lacks_name(original, source=paraphrase)
        and (not strict or negations(original) == negations(paraphrase))
    )


def _figures(text: str) -> set[str]:
    return {number for number in numbers(text) if number[0].isdigit() and len(number) > 1}


def units(stretch: list[Match], rng: random.Random) -> Iterator[Pair]:
    """The stretch cut at random into sentences, windows and paragraphs."""
    while stretch:
        size = rng.choice(_UNIT_SIZES)
        while size > 1 and sum(len(match.paraphrase) for match in stretch[:size]) > _LONGEST_UNIT:
            size -= 1
        taken, stretch = stretch[:size], stretch[size:]
        yield Pair(" ".join(m.original for m in taken), " ".join(m.paraphrase for m in taken))
