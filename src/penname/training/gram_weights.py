"""Learning which n-grams mark an author, and which only a subject or the language."""

import itertools
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch

from penname.models.tensors import save_tensors
from penname.style.crowd import shipped_crowd
from penname.style.grams import BUCKETS, KINDS, buckets
from penname.style.weighted_grams import FILE, RARITY_BANDS, STEP, bands, columns, counted
from penname.training.authors import Genre, line_ups, read_genres
from penname.training.trainer import Batch, Budget, Job, fit

_AUTHORS, _PASSAGES, _CHARACTERS = 64, 4, 400
_SHARPNESS = 200.0
_REWORDED_SHARE = 0.5


class _Weights(torch.nn.Module):
    """`LearntWeights` with gradients."""

    def __init__(self) -> None:
        super().__init__()
        self.by_band = torch.nn.Parameter(torch.zeros(KINDS * RARITY_BANDS))
        self.by_bucket = torch.nn.Parameter(torch.zeros(BUCKETS))
        self.repeat_gain = torch.nn.Parameter(torch.ones(KINDS))

    def forward(self, batch: Batch) -> torch.Tensor:
        learnt = self.by_band.gather(0, batch["band"]) + self.by_bucket.gather(0, batch["bucket"])
        repeats = 1 + self.repeat_gain.gather(0, batch["band"] // RARITY_BANDS) * batch["repeats"]
        return learnt.exp() * (1 + batch["rarity"]) * repeats


def train_gram_weights(
    corpora: Sequence[Path], pairs: Path | None, out: Path, budget: Budget, seed: int = 0
) -> None:
    genres, weights = read_genres(corpora, pairs), _Weights()
    validation = list(itertools.islice(_batches(genres["valid"], seed), 16))
    recipe = {"task": "grams", "corpora": [path.name for path in corpora], "seed": seed}
    job = Job(weights, _loss, _batches(genres["train"], seed), validation, recipe, damping=1e-5)
    fit(job, budget, out, torch.device("cpu"))
    tables = {name: weight.detach().numpy() for name, weight in weights.named_parameters()}
    tables["by_bucket"] = np.round(tables["by_bucket"] / STEP).clip(-128, 127).astype(np.int8)
    save_tensors(out / FILE, tables)


def _loss(model: torch.nn.Module, batch: Batch) -> torch.Tensor:
    """Each author's first set of passages must pick out their second, and the reverse."""
    with torch.autocast("cpu", enabled=False):
        values, row, column = model(batch), batch["row"], batch["column"]
        lengths = torch.zeros(int(row[-1]) + 1).index_add(0, row, values**2).sqrt()
        vectors = torch.zeros(len(lengths), int(column.max()) + 1).index_put((row, column), values)
        vectors = vectors[:, 1:] / lengths[:, None]
        first, second = (half - half.mean(0) for half in vectors.chunk(2))
        logits = _SHARPNESS * first @ second.T
        return -(logits.log_softmax(0) + logits.log_softmax(1)).diagonal().mean() / 2


def _batches(genres: list[Genre], seed: int) -> Iterator[Batch]:
    rng = random.Random(seed)
    for line_up in line_ups(genres, _AUTHORS, 2 * _PASSAGES, rng):
        reworded = rng.random() < _REWORDED_SHARE
        sets = [[w.crop(_CHARACTERS, rng, reworded) for w in ws[:_PASSAGES]] for ws in line_up]
        sets += [[w.crop(_CHARACTERS, rng) for w in ws[_PASSAGES:]] for ws in line_up]
        found = [counted(passages) for passages in sets]
        grams, counts = map(np.concatenate, zip(*found, strict=True))
        rarity, places = shipped_crowd().rarity(grams), columns(grams)
        # An n-gram that only one set holds adds to its length but to no product: column 0.
        is_shared = np.bincount(places) > 1
        indices = {
            "row": np.repeat(np.arange(len(sets)), [len(grams) for grams, _ in found]),
            "column": np.cumsum(is_shared, dtype=np.int32)[places] * is_shared[places],
            "band": bands(grams, rarity),
            "bucket": buckets(grams),
        }
        yield {
            name: torch.from_numpy(np.asarray(index, np.int64)) for name, index in indices.items()
        } | {
            "rarity": torch.from_numpy(rarity),
            "repeats": torch.from_numpy(np.log(counts, dtype=np.float32)),
        }
