"""Training the inverter and the rewriter: the same pairs, read in opposite directions."""

import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM

from penname import defaults
from penname.errors import InputError
from penname.inversion.targeting import example_tokens
from penname.models.adapters import adapter_folder, adapter_hash, load_head, read_record
from penname.models.batching import by_length, padded
from penname.models.choice import is_causal
from penname.models.hints import HELD, SOFT_TOKENS, Projector, input_embeddings
from penname.models.prompts import tuned_prompt
from penname.style.choice import style_encoder
from penname.training.feeding import fed
from penname.training.habits import train_habits
from penname.training.hinting import Authors
from penname.training.lora import fit_adapter, with_adapter
from penname.training.mixture import mixture, pairs_of, read_splits
from penname.training.trainer import Batch, Budget, Job

_SORTED_TOGETHER = 1500
_VALIDATION_UNITS = 250
_IGNORED_LABEL = -100
# Of the units whose author is known. The rest are untargeted.
_WITH_EXAMPLES, _WITH_VECTOR = 0.2, 0.4


@dataclass(frozen=True)
class GeneratorRecipe:
    """`task` is "inverter" or "rewriter". `weights` are by file name, without the ending.

    `base` may be one of our adapters, to carry on from. `style` embeds the authors of the pairs.
    """

    task: str
    base: str = defaults.GENERATOR_BASE
    weights: Mapping[str, float] = field(default_factory=dict)
    rank: int = 32
    batch_tokens: int = 700
    seed: int = 0
    leave_out: Sequence[str] = ()
    style: str = defaults.STYLE
    alpha: int | None = None
    dropout: float = 0.0
    # Examples in each process's batch, in place of `batch_tokens`.
    batch_size: int | None = None
    feeders: int = 0


class Example(NamedTuple):
    source: list[int]
    target: list[int]
    has_examples: bool = False
    vector: NDArray[np.float32] | None = None


class _Hinted(torch.nn.Module):
    def __init__(self, backbone: Any, dimensions: int | None) -> None:
        super().__init__()
        self.backbone = backbone
        self.head = Projector(dimensions, backbone.config.hidden_size) if dimensions else None

    def forward(self, batch: Batch) -> Any:
        soft = self.head(batch["vectors"]) if self.head and "vectors" in batch else None
        return self.backbone(
            inputs_embeds=input_embeddings(self.backbone, batch["ids"], soft),
            attention_mask=batch["mask"],
            labels=batch["labels"],
            use_cache=False,
        ).loss


def train_generator(
    recipe: GeneratorRecipe, data: Path, out: Path, budget: Budget, device: str = "auto"
) -> None:
    """Train on the `train` rows under `data`, validate on `valid`, and save an adapter in `out`."""
    splits = read_splits(data, recipe.leave_out)
    counts = {name: len(rows) for name, rows in splits["train"].items()}
    if any(name not in counts or not weight >= 0 for name, weight in recipe.weights.items()):
        raise InputError(f"Give weights of 0 or more, and only for: {', '.join(counts)}.")
    causal = is_causal(recipe.base)
    kind = AutoModelForCausalLM if causal else AutoModelForSeq2SeqLM
    backbone, tokenizer = with_adapter(
        kind, recipe.base, recipe.rank, recipe.seed, recipe.alpha, recipe.dropout
    )
    forwards = recipe.task == "rewriter"
    rows = [row for files in splits.values() for some in files.values() for row in some]
    synthetic = {row["paraphrase"] for row in rows if row.get("paraphraser") == defaults.REWRITER}
    if all(row["paraphrase"] in synthetic for row in rows):
        synthetic.clear()
    authors = None
    if not forwards and any(row.get("author") for row in rows):
        authors = Authors(rows, style_encoder(recipe.style, [], device))
    dimensions = next(map(len, authors.vectors.values()), None) if authors else None

    def examples(split: str, seed: int) -> Iterator[Example]:
        rng, files = random.Random(seed), pairs_of(splits[split])
        for unit, whole in mixture(files, recipe.weights, strict=forwards, seed=seed):
            draw = rng.random() if authors and authors.others(whole.original) else 1.0
            shown, vector = [], None
            if authors and draw < _WITH_EXAMPLES:
                shown = authors.examples(whole.original, rng)
            elif authors and draw < _WITH_EXAMPLES + _WITH_VECTOR:
                vector = authors.vector(whole.original, rng)
            held = [] if vector is None else [HELD] * SOFT_TOKENS
            given, wanted = unit if forwards else (unit.paraphrase, unit.original)
            if causal:
                source = held + tokenizer(tuned_prompt(recipe.task, given, shown)).input_ids
                target = tokenizer.encode(f" {wanted}", add_special_tokens=False)
                target.append(tokenizer.eos_token_id)
                # The loss is on the completion only.
                source, target = source + target, [_IGNORED_LABEL] * len(source) + target
            else:
                source, target = tokenizer([given, wanted]).input_ids
                # A tag keeps the rewriter's habits from being taken for a real paraphraser's.
                source += [tokenizer.unk_token_id] * (whole.paraphrase in synthetic)
                source += example_tokens(shown, tokenizer) if shown else held
            yield Example(source, target, bool(shown), vector)

    held_out = itertools.islice(examples("valid", recipe.seed), _VALIDATION_UNITS)
    style_hash = adapter_hash(recipe.style) if dimensions else None
    network = _Hinted(backbone, dimensions)
    if authors and network.head:
        train_habits(authors.texts.values(), tokenizer, backbone.config.vocab_size, out)
        earlier = adapter_folder(recipe.base)
        if earlier and read_record(earlier).get("style_sha256") == style_hash:
            load_head(network.head, earlier)
    filler, feeding = tokenizer.pad_token_id or 0, (recipe.seed, recipe.feeders)
    job = Job(
        network,
        loss=lambda model, batch: model(batch),
        batches=fed(lambda seed: _batches(examples("train", seed), filler, recipe), *feeding),
        validation=list(_batches(held_out, filler, recipe)),
        recipe=asdict(recipe) | {"pairs": counts, "style_sha256": style_hash},
    )
    fit_adapter(job, budget, out, device)


def _batches(examples: Iterator[Example], filler: int, recipe: GeneratorRecipe) -> Iterator[Batch]:
    """Batches of like length and like kind, so that little is padding."""
    rng = random.Random(recipe.seed)
    while pool := list(itertools.islice(examples, max(_SORTED_TOGETHER, recipe.batch_tokens))):
        groups = []
        for kind in (False, True):
            some = [example for example in pool if example.has_examples == kind]
            # A token of the source costs well under half of what one of the target does.
            lengths = [max(len(e.source) // (1 + 2 * kind), len(e.target)) for e in some]
            places = by_length(lengths, recipe.batch_tokens)
            if size := recipe.batch_size and max(1, recipe.batch_size // (1 + kind)):
                order = list(itertools.chain.from_iterable(places))
                places = [order[start : start + size] for start in range(0, len(order), size)]
            groups += [[some[i] for i in group] for group in places]
        for group in rng.sample(groups, len(groups)):
            ids, mask = padded([example.source for example in group], filler)
            labels, _ = padded([example.target for example in group], _IGNORED_LABEL)
            batch = {"ids": ids, "mask": mask, "labels": labels}
            if vectors := [example.vector for example in group if example.vector is not None]:
                batch["vectors"] = torch.from_numpy(np.concatenate(vectors))
            yield batch
