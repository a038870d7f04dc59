"""Splitting a rewrite into changes that stand alone, and putting changes together again."""

import bisect
import re
from collections.abc import Mapping

from penname.style.function_words import FUNCTION_WORDS
from penname.text.diffs import Block, differing_blocks
from penname.text.edits import Edit, apply_edits

_TOKEN = re.compile(r"\w+(?:['.,:/-]\w+)*|[^\w\s]+")


def split_changes(old: str, new: str) -> list[Edit]:
    """Edits that turn `old` into `new`. Each takes in the spaces up to the words around it."""
    before, after = (list(_TOKEN.finditer(text)) for text in (old, new))
    words, new_words = ([token[0] for token in tokens] for tokens in (before, after))
    blocks: list[Block] = []
    for block in differing_blocks(words, new_words):
        while tied := [b for b in blocks if _are_tied(b, block, words, new_words)]:
            del blocks[blocks.index(tied[0]) :]
            block = (tied[0][0], block[1], tied[0][2], block[3])
        blocks.append(block)
    return [
        Edit(*_between(before, a, b, old), new[slice(*_between(after, c, d, new))])
        for a, b, c, d in blocks
    ]


def one_change(old: str, new: str) -> list[Edit]:
    """All that differs as a single edit, if anything does."""
    if not (changes := split_changes(old, new)):
        return []
    start, end = changes[0].start, changes[-1].end
    wording = apply_edits(old, changes)
    return [Edit(start, end, wording[start : len(wording) - (len(old) - end)])]


def best_combination(gains: Mapping[Edit, float]) -> list[Edit]:
    """The edits of greatest total gain that each keep an unchanged token between them."""
    edits = sorted(gains, key=lambda edit: edit.end)
    best: list[tuple[float, list[Edit]]] = [(0.0, [])]
    for edit in edits:
        total, chosen = best[bisect.bisect_left(edits, edit.start, key=lambda other: other.end)]
        best.append(max(best[-1], (total + gains[edit], [*chosen, edit]), key=lambda b: b[0]))
    return best[-1][1]


def content_words(text: str) -> list[str]:
    words = _TOKEN.findall(text.lower())
    return [word for word in words if word[0].isalnum() and word not in FUNCTION_WORDS]


def _are_tied(first: Block, second: Block, old: list[str], new: list[str]) -> bool:
    """Whether one change would be wrong or ungrammatical without the other."""
    (lost, gained), (lost_later, gained_later) = (
        (" ".join(old[a:b]), " ".join(new[c:d])) for a, b, c, d in (first, second)
    )
    has_moved = _stems(lost) & _stems(gained_later) or _stems(gained) & _stems(lost_later)
    gap = old[first[1] : second[0]]
    # A lone "the" or "of" matches by chance inside a phrase that was recast as a whole.
    is_one_phrase = len(gap) == 1 and gap[0].lower() in FUNCTION_WORDS
    # As when "Although" is put before a clause and "but" is taken from the next.
    surplus, later = _words(gained) - _words(lost), _words(gained_later) - _words(lost_later)
    is_traded = surplus * later < 0 and not (_words(lost) and _words(gained))
    return bool(has_moved or is_one_phrase or is_traded)


def _stems(text: str) -> set[str]:
    return {word[:5] for word in content_words(text)}


def _words(text: str) -> int:
    return sum(token[0].isalnum() for token in text.split())


def _between(tokens: list[re.Match[str]], first: int, stop: int, text: str) -> tuple[int, int]:
    start = tokens[first - 1].end() if first else 0
    return start, tokens[stop].start() if stop < len(tokens) else len(text)
