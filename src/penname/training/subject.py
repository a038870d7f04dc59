"""Within-class covariance normalisation (Hatch et al. 2006) of the sentence encoder's vectors."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from penname import defaults
from penname.models.encoder import load_sentence_encoder
from penname.models.tensors import save_tensors
from penname.style.interface import unit_rows
from penname.style.subject import FILE
from penname.training.authors import read_genres

_AUTHORS, _PASSAGES, _CHARACTERS = 400, 6, 420
_SHRINKAGE = 0.7


def train_subject(corpora: Sequence[Path], out: Path, device: str = "auto") -> None:
    rng, encoder = random.Random(0), load_sentence_encoder(defaults.SENTENCES, device)
    sets = [
        [
            writing.crop(_CHARACTERS, rng)
            for writing in (rng.sample(author, len(author)) * _PASSAGES)[:_PASSAGES]
        ]
        for genre in read_genres(corpora)["train"]
        for author in rng.sample(genre, min(_AUTHORS, len(genre)))
    ]
    vectors = unit_rows(encoder.encode([passage for passages in sets for passage in passages]))
    by_author = vectors.reshape(len(sets), _PASSAGES, -1)
    within = (by_author - by_author.mean(1, keepdims=True)).reshape(vectors.shape)
    variances, axes = np.linalg.eigh(np.cov(within.T))
    whitening = axes / np.sqrt(variances + _SHRINKAGE * variances.mean())
    tables = {"centre": vectors.mean(0), "whitening": whitening}
    save_tensors(
        out / FILE, {name: np.ascontiguousarray(t, np.float16) for name, t in tables.items()}
    )
