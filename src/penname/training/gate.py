"""Training the classifier that tells paraphrases from their originals."""

import itertools
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from penname.forensics.gate import FILE, gate_features
from penname.models.tensors import save_tensors
from penname.style.interface import passages_of
from penname.training.mixture import read_pairs
from penname.training.pairs import Pair, cleaned

_PAIRS_A_FILE = 4000


def train_gate(data: Path, out: Path) -> float:
    """Save the classifier, and return its accuracy on the first passages of the `valid` pairs."""
    splits = {split: _passages(files) for split, files in read_pairs(data).items()}
    features = {split: gate_features(passages) for split, passages in splits.items()}
    labels = {split: np.arange(len(passages)) % 2 for split, passages in splits.items()}
    model = LogisticRegression(C=10, solver="liblinear", random_state=0)
    model.fit(features["train"], labels["train"])
    save_tensors(out / FILE, {"weights": model.coef_[0].astype("f2"), "bias": model.intercept_})
    return float(model.score(features["valid"], labels["valid"]))


def _passages(files: Mapping[str, list[Pair]]) -> list[str]:
    """Originals and paraphrases in turn."""
    taken = (pairs[:: 1 + len(pairs) // _PAIRS_A_FILE] for pairs in files.values())
    whole = filter(all, map(cleaned, itertools.chain.from_iterable(taken)))
    return [passages_of(text[:1000])[0] for pair in whole for text in pair]
