"""A linear model of n-grams. It is cheap enough to learn from every text, as the encoder cannot."""

import functools
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from penname.models.tensors import load_tensors
from penname.style.grams import character_grams, frame_grams, word_grams

FILE = "wording.safetensors"
BITS = 18


def gram_columns(text: str) -> NDArray[np.int32]:
    grams = np.concatenate(
        [character_grams(text)[3], *word_grams(text)[:2], *frame_grams(text)[1:3]]
    )
    return np.unique(grams >> np.uint32(32 - BITS)).astype(np.int32)


def wording_odds(pieces: list[str], folder: Path) -> list[float]:
    """Machine-written and paraphrased, each as log odds against a human writer, less a constant."""
    found = [_table(folder)[:, c].sum(1) / np.sqrt(len(c) or 1) for c in map(gram_columns, pieces)]
    odds: list[float] = np.mean(found, axis=0).tolist()
    return odds


def pieces_of(words: list[str], size: int = 100) -> list[str]:
    cuts = np.linspace(0, len(words), max(1, round(len(words) / size)) + 1).astype(int)
    return [" ".join(words[cuts[i] : cuts[i + 1]]) for i in range(len(cuts) - 1)]


@functools.lru_cache(maxsize=1)
def _table(folder: Path) -> NDArray[np.float32]:
    return load_tensors(folder / FILE)["weights"].astype(np.float32)
