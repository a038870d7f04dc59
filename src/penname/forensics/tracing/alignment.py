"""Lining up a region's sentences with a source's."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from penname.forensics.tracing.embedded import Embedded, stems
from penname.forensics.tracing.retrieval import Region
from penname.style.interface import unit_rows

# A sentence counts for a match above this cosine and against it below.
_NEUTRAL = 0.33
# What it costs to jump to a source sentence that is not the same or the next.
_JUMP = 0.7
_LEAST_GAIN = 0.3
_PLAIN = 0.6
_EDGE_DROP, _RIVAL_DROP = 0.3, 0.2


@dataclass(frozen=True)
class Candidate:
    source: Embedded
    sentences: range
    source_sentences: range
    gain: float
    # For each sentence, which of `source_sentences` it follows.
    path: tuple[int, ...]


def align(text: Embedded, region: Region, masked: NDArray[np.bool_]) -> Iterator[Candidate]:
    """The stretches that follow the source, best first. `masked` sentences join none."""
    source, here, there = region
    mine, theirs = (
        t.vectors[part].astype(np.float32) for t, part in ((text, here), (source, there))
    )
    alone = mine @ theirs.T
    # A paraphraser merges sentences as well as splitting them.
    merged = mine @ unit_rows(theirs[:-1] + theirs[1:]).T
    cosines = np.column_stack([np.maximum(alone[:, :-1], merged - 0.03), alone[:, -1]])
    # Where two together fit best, the sentence follows whichever of them is nearer.
    is_later = (cosines > alone) & (np.roll(alone, -1, 1) > alone)
    lengths = np.diff(text.spans[here], axis=1)
    gains = (cosines - _NEUTRAL) * np.sqrt(np.minimum(lengths, 200) / 12)
    gains[masked[here]] = -np.inf
    while (found := _best_path(gains)) and found[0] >= _LEAST_GAIN:
        _, start, places = found
        rows = range(start, start + len(places))
        nearer = places + is_later[rows, places]
        kept = _trimmed(cosines[rows, places], nearer)
        first, last, places = start + kept.start, start + kept.stop - 1, places[kept]
        gain = float(gains[range(first, last + 1), places].sum())
        is_merged = (
            places[-1] < len(merged[last]) and cosines[last, places[-1]] < merged[last, places[-1]]
        )
        followed = nearer[kept].tolist()
        ends = min(places), max(*followed, places[-1] + bool(is_merged))
        path = tuple(place - ends[0] for place in followed)
        yield Candidate(source, here[first : last + 1], there[ends[0] : ends[1] + 1], gain, path)
        gains[first : last + 1] = -np.inf


def tightened(text: Embedded, found: Candidate) -> tuple[range, range]:
    """The sentences to show on each side: the first and the last must be plainly borrowed."""
    source, sure = found.source, []
    for step, (sentence, offset) in enumerate(zip(found.sentences, found.path, strict=True)):
        there = found.source_sentences[offset : offset + 1]
        shared = {*stems(text.wording(range(sentence, sentence + 1)))} & {
            *stems(source.wording(there))
        }
        if shared or text.vectors[sentence].astype(np.float32) @ source.vectors[there[0]] > _PLAIN:
            sure.append(step)
    first, last = (sure[0], sure[-1]) if sure else (0, len(found.path) - 1)
    path = found.path[first : last + 1]
    # The last sentence may have merged two of the source's.
    stop = None if last == len(found.path) - 1 else max(path) + 1
    return found.sentences[first : last + 1], found.source_sentences[min(path) : stop]


def _trimmed(cosines: NDArray[np.float32], places: NDArray[np.intp]) -> slice:
    """Leave out the writer's own sentences on the same subject, at either end.

    They fit far worse than the rest, or worse than another that follows the same source sentence.
    """
    rival = np.where(places[:, None] == places, cosines, 0).max(1)
    bar = np.maximum(np.quantile(cosines, 0.7) - _EDGE_DROP, rival - _RIVAL_DROP)
    fitting = np.flatnonzero(cosines >= bar)
    return slice(int(fitting[0]), int(fitting[-1]) + 1)


def _best_path(gains: NDArray[np.float64]) -> tuple[float, int, list[int]]:
    """Local alignment: the total gain, the first sentence, and each sentence's source sentence."""
    totals = np.zeros((len(gains) + 1, gains.shape[1] + 2))
    for row, gain in enumerate(gains):
        above = totals[row]
        onward = np.maximum(np.maximum(above[2:], above[1:-1]), above[:-2])
        totals[row + 1, 2:] = np.maximum(0, gain + np.maximum(onward, above.max() - _JUMP))
    row, place = map(int, np.unravel_index(totals.argmax(), totals.shape))
    best, places = float(totals[row, place]), []
    while totals[row, place] > 0:
        places.append(place - 2)
        row -= 1
        options = totals[row] - _JUMP
        options[place - 2 : place + 1] += _JUMP
        if options[place := int(options.argmax())] <= 0:
            break
    return best, row, places[::-1]
