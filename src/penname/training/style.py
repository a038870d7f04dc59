"""Training the neural style encoder: one author's passages near, other authors' far."""

import functools
import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel

from penname import defaults
from penname.models.batching import padded
from penname.models.generator import load_generator
from penname.style.neural import StyleNetwork
from penname.training.authors import Genre, add_rewrites, line_ups, read_genres
from penname.training.feeding import fed
from penname.training.lora import fit_adapter, with_adapter
from penname.training.trainer import Batch, Budget, Job

_TEXTS, _TOKENS = 3, 62
_TEMPERATURE = 0.08
_TWIN_SHARE = 0.6
_VALIDATION_BATCHES = 8
_AUTHORS_TO_STANDARDISE = 56


@dataclass(frozen=True)
class StyleRecipe:
    """`layers` is how many of the base's lowest layers to keep."""

    task: str = "style"
    base: str = defaults.STYLE_BASE
    layers: int = 4
    rank: int = 16
    rewrites: int = 0
    seed: int = 0
    batch_authors: int = 28
    feeders: int = 0


def train_style(
    recipe: StyleRecipe,
    corpora: Sequence[Path],
    pairs: Path | None,
    out: Path,
    budget: Budget,
    device: str = "auto",
) -> None:
    """Paraphrases from `pairs`, and the rewriter's output, count as their author's own writing."""
    genres = read_genres(corpora, pairs)
    if recipe.rewrites:
        rewriter = load_generator(defaults.REWRITER, device)
        add_rewrites(genres["train"], rewriter, recipe.rewrites, recipe.seed)
    backbone, tokenizer = with_adapter(
        AutoModel, recipe.base, recipe.rank, recipe.seed, num_hidden_layers=recipe.layers
    )
    network = StyleNetwork(backbone)
    stream = functools.partial(_batches, genres["train"], tokenizer)
    with torch.no_grad():
        pooled = network.pooled(**next(stream(_AUTHORS_TO_STANDARDISE, recipe.seed)))
    network.head.centre, network.head.spread = pooled.mean(0), pooled.std(0) + 1e-4
    held_out = _batches(genres["valid"], tokenizer, recipe.batch_authors, recipe.seed)
    authors = [len(genre) for genre in genres["train"]]
    job = Job(
        network,
        loss=lambda model, batch: _contrastive_loss(model(**batch)),
        batches=fed(lambda seed: stream(recipe.batch_authors, seed), recipe.seed, recipe.feeders),
        validation=list(itertools.islice(held_out, _VALIDATION_BATCHES)),
        recipe=asdict(recipe) | {"corpora": [path.name for path in corpora], "authors": authors},
    )
    fit_adapter(job, budget, out, device)


def _contrastive_loss(vectors: torch.Tensor) -> torch.Tensor:
    """Each passage must pick out its author from the means of everyone's other passages."""
    with torch.autocast(vectors.device.type, enabled=False):
        by_place = vectors.unflatten(0, (-1, _TEXTS)).transpose(0, 1)
        others = torch.nn.functional.normalize(by_place.sum(0) - by_place, dim=2)
        logits: torch.Tensor = by_place @ others.mT / _TEMPERATURE
        return -logits.log_softmax(2).diagonal(dim1=1, dim2=2).mean()


def _batches(genres: list[Genre], tokenizer: Any, authors: int, seed: int) -> Iterator[Batch]:
    rng = random.Random(seed)
    for line_up in line_ups(genres, authors, _TEXTS, rng):
        writings = itertools.chain.from_iterable(line_up)
        crops = [w.crop(5 * _TOKENS, rng, reworded=rng.random() < _TWIN_SHARE) for w in writings]
        tokens = tokenizer(crops, truncation=True, max_length=_TOKENS).input_ids
        ids, mask = padded(tokens, tokenizer.pad_token_id)
        yield {"ids": ids, "mask": mask}
