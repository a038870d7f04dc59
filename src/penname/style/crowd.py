"""How common each n-gram is in ordinary writing."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from penname.models.tensors import load_tensors, save_tensors
from penname.shipped import WEIGHTS
from penname.style.grams import BUCKETS, Grams, buckets

# Rarity is stored in a byte, in sixteenths of a nat.
_LEVELS_PER_NAT = 16
FILE = "crowd.safetensors"


@dataclass(frozen=True)
class Crowd:
    levels: NDArray[np.uint8]

    @classmethod
    def count(cls, passages: Iterable[Grams]) -> Crowd:
        holding, total = np.zeros(BUCKETS), 0
        for grams in passages:
            # A repeated index adds once, which is what counting passages needs.
            holding[buckets(grams)] += 1
            total += 1
        rarity = np.log((total + 1) / (holding + 1))
        return cls(np.minimum(255, np.round(rarity * _LEVELS_PER_NAT)).astype(np.uint8))

    def rarity(self, grams: Grams) -> NDArray[np.float32]:
        """Minus the logarithm of the share of ordinary passages that hold each n-gram."""
        return np.asarray(self.levels[buckets(grams)] / np.float32(_LEVELS_PER_NAT), np.float32)

    def save(self, folder: Path) -> None:
        save_tensors(folder / FILE, {"levels": self.levels})


@functools.cache
def shipped_crowd() -> Crowd:
    return Crowd(load_tensors(WEIGHTS / "statistics" / FILE)["levels"])
