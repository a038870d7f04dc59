"""Fitting the detector's linear model of n-grams."""

import random
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import SGDClassifier

from penname.forensics.detection.wording import BITS, FILE, gram_columns, pieces_of
from penname.models.tagger import HUMAN, MACHINE, PARAPHRASED, plain_words
from penname.models.tensors import save_tensors
from penname.training.origins import Samples

_PIECES_A_TEXT = 2
_PENALTY, _EPOCHS = 2e-6, 5


def train_wording(samples: Samples, weights: Mapping[str, float], out: Path) -> None:
    """Each origin weighs the same, and within it each genre by the root of its size."""
    rng, origins, shares = random.Random(0), [], []
    rows: list[NDArray[np.int32]] = []
    for origin, genres in samples.items():
        for (name, _), some in genres.items():
            cut = [pieces_of(plain_words(sample.text)[1]) for sample in some]
            pieces = [p for all_ in cut for p in rng.sample(all_, min(len(all_), _PIECES_A_TEXT))]
            rows += map(gram_columns, pieces)
            origins += [origin] * len(pieces)
            shares += [weights.get(name, 1) * len(some) ** 0.5 / len(pieces)] * len(pieces)
    sizes, labels = np.array([*map(len, rows)]), np.array(origins)
    values = np.repeat(np.maximum(sizes, 1) ** -0.5, sizes).astype(np.float32)
    ends = np.cumsum([0, *sizes], dtype=np.int32)
    features = sparse.csr_array((values, np.concatenate(rows), ends), (len(rows), 2**BITS))
    balanced = np.array(shares) / np.bincount(labels, shares)[labels] * len(rows) / 2
    table = np.zeros((2, 2**BITS))
    for row, origin in zip(table, (MACHINE, PARAPHRASED), strict=True):
        if samples[origin]:
            model = SGDClassifier(
                "log_loss",
                alpha=_PENALTY,
                max_iter=_EPOCHS,
                tol=None,
                average=len(rows),
                random_state=0,
            )
            counted = balanced * np.isin(labels, (HUMAN, origin))
            row[:] = model.fit(features, labels == origin, sample_weight=counted).coef_[0]
    save_tensors(out / FILE, {"weights": np.ascontiguousarray(table, np.float16)})
