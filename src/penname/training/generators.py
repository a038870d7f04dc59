"""Training the inverter and the rewriter: the same pairs, read in opposite directions."""

import itertools
import random
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from transformers import AutoModelForSeq2SeqLM

from penname import defaults
from penname.errors import InputError
from penname.models.batching import by_length, padded
from penname.training.lora import fit_adapter, with_adapter
from penname.training.mixture import mixture, read_pairs
from penname.training.trainer import Batch, Budget, Job

_SORTED_TOGETHER = 1500
_VALIDATION_UNITS = 250
_IGNORED_LABEL = -100


@dataclass(frozen=True)
class GeneratorRecipe:
    """`task` is "inverter" or "rewriter". `weights` are by file name, without the ending."""

    task: str
    base: str = defaults.GENERATOR_BASE
    weights: Mapping[str, float] = field(default_factory=dict)
    rank: int = 32
    batch_tokens: int = 700
    seed: int = 0


def train_generator(
    recipe: GeneratorRecipe, data: Path, out: Path, budget: Budget, device: str = "auto"
) -> None:
    """Train on the `train` rows under `data`, validate on `valid`, and save an adapter in `out`."""
    splits = read_pairs(data)
    counts = {name: len(pairs) for name, pairs in splits["train"].items()}
    if any(name not in counts or not weight >= 0 for name, weight in recipe.weights.items()):
        raise InputError(f"Give weights of 0 or more, and only for: {', '.join(counts)}.")
    model, tokenizer = with_adapter(AutoModelForSeq2SeqLM, recipe.base, recipe.rank, recipe.seed)
    forwards = recipe.task == "rewriter"

    def examples(split: str) -> Iterator[tuple[str, str]]:
        for pair in mixture(splits[split], recipe.weights, strict=forwards, seed=recipe.seed):
            yield pair if forwards else (pair.paraphrase, pair.original)

    held_out = itertools.islice(examples("valid"), _VALIDATION_UNITS)
    job = Job(
        model,
        loss=lambda model, batch: model(**batch, use_cache=False).loss,
        batches=_batches(examples("train"), tokenizer, recipe),
        validation=list(_batches(held_out, tokenizer, recipe)),
        recipe=asdict(recipe) | {"pairs": counts},
    )
    fit_adapter(job, budget, out, device)


def _batches(
    examples: Iterator[tuple[str, str]], tokenizer: Any, recipe: GeneratorRecipe
) -> Iterator[Batch]:
    """Batches of like length, so that little is padding."""
    rng = random.Random(recipe.seed)
    while pool := list(itertools.islice(examples, _SORTED_TOGETHER)):
        sources, targets = (tokenizer(list(side)).input_ids for side in zip(*pool, strict=True))
        lengths = [max(len(s), len(t)) for s, t in zip(sources, targets, strict=True)]
        groups = by_length(lengths, recipe.batch_tokens)
        for group in rng.sample(groups, len(groups)):
            ids, mask = padded([sources[i] for i in group], tokenizer.pad_token_id)
            labels, _ = padded([targets[i] for i in group], _IGNORED_LABEL)
            yield {"input_ids": ids, "attention_mask": mask, "labels": labels}
