"""Training the detector's encoder: which tokens were changed, by what, and by which model."""

import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from transformers import AutoModel

from penname import defaults
from penname.errors import InputError
from penname.models.adapters import adapter_folder, load_head, read_record
from penname.models.batching import by_length, padded
from penname.models.tagger import (
    HUMAN,
    MACHINE,
    PARAPHRASED,
    WINDOW,
    TaggerNetwork,
    plain_words,
    word_tokens,
)
from penname.training.feeding import fed
from penname.training.lora import fit_adapter, with_adapter
from penname.training.origins import Sample, Samples, read_origins
from penname.training.trainer import Batch, Budget, Job
from penname.training.wording import train_wording

_IGNORED = -100
_BATCHES_A_POOL = 10
_VALIDATION_BATCHES = 12
_MACHINE_SHARE, _OWN_ORIGINAL_SHARE, _SPLICED_SHARE = 0.6, 0.6, 0.12
# A text that came back nearly untouched is no example of a paraphrase.
_LEAST_CHANGED = 0.2

# A row for each token: its id, whether it was changed, its origin, and the model's family.
Labelled = NDArray[np.int64]


@dataclass(frozen=True)
class DetectorRecipe:
    """A file's weight multiplies its share, which otherwise goes by the root of its size."""

    task: str = "detector"
    base: str = defaults.STYLE_BASE
    weights: Mapping[str, float] = field(default_factory=dict)
    rank: int = 16
    leave_out: Sequence[str] = ()
    seed: int = 0
    batch_tokens: int = 1600
    feeders: int = 0


def changed_tokens(original: Sequence[int], paraphrase: Sequence[int]) -> NDArray[np.bool_]:
    """The paper's labels: a token is copied if the Levenshtein alignment keeps it."""
    changed = np.ones(len(paraphrase), bool)
    for _, start, size in Levenshtein.opcodes(original, paraphrase).as_matching_blocks():
        changed[start : start + size] = False
    return changed


def train_detector(
    recipe: DetectorRecipe, data: Path, out: Path, budget: Budget, device: str = "auto"
) -> None:
    splits = read_origins(data, recipe.leave_out)
    if not all(samples[HUMAN] and samples[PARAPHRASED] for samples in splits.values()):
        raise InputError("pairs/ needs 'train' and 'valid' rows of 20 words with human originals.")
    groups = [group for by_genre in splits["train"].values() for group in by_genre.values()]
    families = sorted({sample.family for group in groups for sample in group if sample.family})
    backbone, tokenizer = with_adapter(AutoModel, recipe.base, recipe.rank, recipe.seed)

    def batches(split: str, seed: int) -> Iterator[Batch]:
        rng = random.Random(seed)
        texts = (
            _labelled(s, tokenizer, families) for s in _drawn(splits[split], recipe.weights, rng)
        )
        return _batches(texts, tokenizer, recipe.batch_tokens, rng)

    network = TaggerNetwork(backbone, len(families))
    earlier = adapter_folder(recipe.base)
    if earlier and read_record(earlier).get("families") == families:
        load_head(network.head, earlier)
    job = Job(
        network,
        loss=_loss,
        batches=fed(lambda seed: batches("train", seed), recipe.seed, recipe.feeders),
        validation=list(itertools.islice(batches("valid", recipe.seed), _VALIDATION_BATCHES)),
        recipe=asdict(recipe) | {"families": families, "texts": sum(map(len, groups))},
    )
    train_wording(splits["train"], recipe.weights, out)
    fit_adapter(job, budget, out, device)


def _loss(model: torch.nn.Module, batch: Batch) -> torch.Tensor:
    is_text = batch["origin"] != _IGNORED
    logits = model(batch["ids"], batch["mask"])[is_text]
    changed, origin, family = (batch[name][is_text] for name in ("changed", "origin", "family"))
    loss = binary_cross_entropy_with_logits(logits[:, 0], changed.float())
    loss = loss + cross_entropy(logits[:, 1:4], origin)
    if (family != _IGNORED).any():
        loss = loss + 0.2 * cross_entropy(logits[:, 4:], family)
    return loss


def _drawn(samples: Samples, weights: Mapping[str, float], rng: random.Random) -> Iterator[Sample]:
    """As many untouched human texts as paraphrases, and somewhat fewer machine-written ones."""

    def draw(origin: int) -> Sample:
        genres = samples[origin]
        shares = [weights.get(name, 1) * len(some) ** 0.5 for (name, _), some in genres.items()]
        return rng.choice(rng.choices([*genres.values()], shares)[0])

    while True:
        yield (paraphrase := draw(PARAPHRASED))
        own = paraphrase.original
        is_own = rng.random() < _OWN_ORIGINAL_SHARE
        yield own if is_own and own and own.origin == HUMAN else draw(HUMAN)
        if samples[MACHINE] and rng.random() < _MACHINE_SHARE:
            yield draw(MACHINE)


def _labelled(sample: Sample, tokenizer: Any, families: list[str]) -> Labelled:
    def tokens(text: str) -> list[int]:
        return word_tokens(plain_words(text)[1], tokenizer)[0]

    ids = tokens(sample.text)
    changed = np.zeros(len(ids), bool)
    if sample.original:
        changed = changed_tokens(tokens(sample.original.text), ids)
    family = families.index(sample.family) if sample.family in families else _IGNORED
    rows = np.column_stack(np.broadcast_arrays(ids, changed, sample.origin, family))
    return rows[:0] if sample.original and changed.mean() < _LEAST_CHANGED else rows


def _batches(
    texts: Iterator[Labelled], tokenizer: Any, tokens: int, rng: random.Random
) -> Iterator[Batch]:
    texts = (rows for rows in texts if len(rows))
    stops = tokenizer.convert_tokens_to_ids([".", "!", "?"])
    first, last = ([[i, 0, _IGNORED, _IGNORED]] for i in tokenizer("").input_ids)

    def crop(rows: Labelled, size: int, to_a_stop: bool = False) -> Labelled:
        starts = np.flatnonzero(np.isin(rows[:, 0], stops)) + 1
        start = rng.choice([0, *starts[starts < len(rows) - 0.7 * size]])
        ends = starts[(start < starts) & (starts <= start + size)]
        return rows[start : ends[-1] if to_a_stop and len(ends) else start + size]

    def window(rows: Labelled) -> Labelled:
        if rng.random() >= _SPLICED_SHARE:
            return crop(rows, rng.choice([WINDOW, WINDOW, 90, 60]), rng.random() < 0.5)
        # Two texts end to end teach it to find where a passage starts.
        opening = crop(rows, rng.randint(30, 90), to_a_stop=True)
        return np.concatenate([opening, crop(next(texts), WINDOW - len(opening))])

    texts_a_pool = _BATCHES_A_POOL * tokens // WINDOW + 1
    while True:
        pool = [np.vstack([first, window(next(texts)), last]) for _ in range(texts_a_pool)]
        groups = by_length([*map(len, pool)], tokens)
        for group in rng.sample(groups, len(groups)):
            ids, mask = padded([pool[i][:, 0].tolist() for i in group], tokenizer.pad_token_id)
            yield {"ids": ids, "mask": mask} | {
                name: padded([pool[i][:, column].tolist() for i in group], _IGNORED)[0]
                for column, name in enumerate(("changed", "origin", "family"), 1)
            }
