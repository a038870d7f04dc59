"""The habits and phrases of a draft that its author's signed writing has too."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from penname.style.crowd import shipped_crowd
from penname.style.grams import word_grams
from penname.text.passages import plain_form
from penname.text.spans import Span

_MOST_PHRASES = 12
# A phrase gives nobody away if more than this share of ordinary passages have it.
_COMMON = 0.02
_TOKEN = re.compile(r"\w+(?:['’]\w+)*|[^\w\s]+")
_HABITS = {
    "a small “i”": r"(?<![\w.-])i(?=['’ ])",
    "no capital after a full stop": r"(?<=[a-z]{3}[.!?] )[a-z]+",
    "two spaces after a sentence": r"(?<=[.!?])  (?=\S)",
    "a space before punctuation": r"(?<=\w) [,.!?](?= |$)",
    "no space after a comma": r"(?<=[a-z]{2}),(?=[a-z]{2})",
    "trailing dots": r"\.{2,}|…",
    "doubled ! or ?": r"[!?]{2,}",
    "dashes": r"(?<=\w)(?: ?-- ?| [-–—] |—)(?=\w)",
    "semicolons": r";(?= \w)",
    "& for “and”": r" & ",
    "emoticons": r"(?<!\S)[:;=]-?[()DP](?!\w)",
    "missing apostrophes": r"\b(?:dont|cant|didnt|doesnt|isnt|wasnt|[iI]m|[iI]ve|thats)\b",
    "British spelling": r"\b(?:(?:col|fav|hon|neighb|behavi)our\w*"
    r"|(?:real|organ|recogn)ise[sd]?|whilst)\b",
}


class Giveaway(NamedTuple):
    """`kind` is "habit" or "phrase". `signed` counts its uses in the signed writing."""

    kind: str
    what: str
    spans: tuple[Span, ...]
    signed: int


def giveaways(draft: str, signed: Sequence[str]) -> list[Giveaway]:
    """With no signed writing, every habit that the draft shows."""
    habits = [
        Giveaway("habit", what, spans, sum(len(re.findall(pattern, text)) for text in signed))
        for what, pattern in _HABITS.items()
        if (spans := tuple(Span(*match.span()) for match in re.finditer(pattern, draft)))
    ]
    return [habit for habit in habits if habit.signed or not signed] + _phrases(draft, signed)


def is_in(giveaway: Giveaway, text: str) -> bool:
    if giveaway.kind == "habit":
        return bool(re.search(_HABITS[giveaway.what], text))
    phrase = " ".join(_TOKEN.findall(giveaway.what)).lower()
    return any(phrase == other for other, _ in _runs(text))


def _phrases(draft: str, signed: Sequence[str]) -> list[Giveaway]:
    theirs = Counter(phrase for text in signed for phrase, _ in _runs(text))
    shared: dict[str, list[Span]] = {}
    for phrase, span in _runs(draft):
        if phrase in theirs:
            shared.setdefault(phrase, []).append(span)
    worth = {}
    for phrase in shared:
        rarity = shipped_crowd().rarity(word_grams(phrase)[phrase.count(" ")])
        # Enough signed writing holds even a rare phrase by chance.
        expected = math.exp(-rarity.max(initial=0)) * max(1, sum(map(len, signed)) / 500)
        if rarity.max(initial=0) > -math.log(_COMMON) and theirs[phrase] > 2 * expected:
            worth[phrase] = math.sqrt(theirs[phrase]) * math.log(theirs[phrase] / expected)
    found: list[Giveaway] = []
    for phrase in sorted(worth, key=lambda phrase: (-worth[phrase], phrase)):
        first = shared[phrase][0]
        if not any(a < first.end and first.start < b for other in found for a, b in other.spans):
            what = plain_form(first.of(draft))
            found.append(Giveaway("phrase", what, tuple(shared[phrase]), theirs[phrase]))
        if len(found) == _MOST_PHRASES:
            break
    return found


def _runs(text: str) -> Iterator[tuple[str, Span]]:
    """Runs of one to three tokens that start and end with a word."""
    tokens = list(_TOKEN.finditer(text))
    keys = [token[0].lower().replace("’", "'") for token in tokens]
    for first, token in enumerate(tokens):
        for last in range(first, min(first + 3, len(tokens))):
            if keys[first][0].isalpha() and keys[last][0].isalpha():
                yield " ".join(keys[first : last + 1]), Span(token.start(), tokens[last].end())
