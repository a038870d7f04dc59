"""Hints for training a targeted inverter. They come from an author's *other* texts only."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from penname.inversion.targeting import EXAMPLES, example_passages
from penname.style.interface import StyleEncoder, passages_of, unit_rows

_MOST_TEXTS = 60
_MACHINE = "a language model"


class Authors:
    """Who wrote each original. Machine-written ones with no `author` count as one author's."""

    def __init__(self, rows: Iterable[Mapping[str, Any]], encoder: StyleEncoder) -> None:
        self.of: dict[str, str] = {}
        texts = defaultdict(list)
        for row in rows:
            is_machine = row.get("source_kind") == "machine"
            author = row.get("author") or (_MACHINE if is_machine else None)
            if author and row["original"].strip() and row["original"] not in self.of:
                self.of[row["original"]] = author
                texts[author].append(row["original"])
        rng = random.Random(0)
        self.texts = {
            author: rng.sample(some, min(len(some), _MOST_TEXTS))
            for author, some in texts.items()
            if len(some) > 1
        }
        kept = [text for some in self.texts.values() for text in some]
        vectors = encoder.embed([passages_of(text) for text in kept]) if kept else []
        self.vectors = dict(zip(kept, vectors, strict=True))
        self.passages = {text: example_passages(text) for text in kept}

    def others(self, original: str) -> list[str]:
        return [text for text in self.texts.get(self.of.get(original, ""), []) if text != original]

    def examples(self, original: str, rng: random.Random) -> list[str]:
        passages = [passage for text in self.others(original) for passage in self.passages[text]]
        return _some(passages, EXAMPLES, rng)

    def vector(self, original: str, rng: random.Random) -> NDArray[np.float32]:
        vectors = [self.vectors[text] for text in _some(self.others(original), 10, rng)]
        return unit_rows(np.mean(vectors, axis=0, keepdims=True))


def _some(texts: list[str], most: int, rng: random.Random) -> list[str]:
    """The paper's draw: mostly close to all that there are, and now and then only one."""
    count = max(1, math.ceil(rng.betavariate(2, 1) * min(most, len(texts))))
    return rng.sample(texts, count)
