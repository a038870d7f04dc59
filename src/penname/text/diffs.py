"""The words that differ between two wordings."""

import itertools
import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Indel

from penname.text.edits import Edit

_PIECE = re.compile(r"\w+(?:['’]\w+)*|\s+|.")

# Where a change starts and ends in the old sequence, and in the new.
Block = tuple[int, int, int, int]


def differing_blocks(old: Sequence[str], new: Sequence[str]) -> Iterator[Block]:
    done = new_done = 0
    for start, new_start, size in Indel.opcodes(old, new).as_matching_blocks():
        if (start, new_start) != (done, new_done):
            yield done, start, new_done, new_start
        done, new_done = start + size, new_start + size


def word_changes(text: str, edit: Edit) -> list[Edit]:
    """The edit as smaller ones that leave its unchanged words alone."""
    old, new = _PIECE.findall(text[edit.start : edit.end]), _PIECE.findall(edit.replacement)
    places = list(itertools.accumulate(map(len, old), initial=edit.start))
    blocks: list[Block] = []
    for a, b, c, d in differing_blocks(old, new):
        # Spaces match by chance, and would part one change into several.
        if blocks and old[blocks[-1][1] : a] == [" "]:
            a, _, c, _ = blocks.pop()
        blocks.append((a, b, c, d))
    return [Edit(places[a], places[b], "".join(new[c:d]), edit.reason) for a, b, c, d in blocks]


def diff_pieces(text: str, edits: Sequence[Edit]) -> Iterator[tuple[str, str]]:
    """The text and its edits in order, as pieces that are "same", "lost" or "new"."""
    done = 0
    for change in (change for edit in edits for change in word_changes(text, edit)):
        pieces = (text[done : change.start], text[change.start : change.end], change.replacement)
        yield from (p for p in zip(("same", "lost", "new"), pieces, strict=True) if p[1])
        done = change.end
    yield "same", text[done:]
