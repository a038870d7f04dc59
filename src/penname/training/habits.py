"""Learning to foretell the tokens of an author's texts from their other texts."""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import torch

from penname.inversion.targeting import author_tokens
from penname.models.habits import FILE, log_factors
from penname.models.tensors import save_tensors

_STEPS, _AUTHORS_A_STEP = 300, 64
# So many tokens have a prior of their own, which a penalty holds near the shared one.
_COMMON, _PENALTY = 2000, 1e-5


def train_habits(
    authors: Iterable[Sequence[str]], tokenizer: Any, vocabulary: int, out: Path
) -> None:
    """Each author has two texts or more."""
    tokens = [[torch.tensor(author_tokens([t], tokenizer)) for t in texts] for texts in authors]
    totals = torch.cat([text for texts in tokens for text in texts]).bincount(minlength=vocabulary)
    log_rates = ((totals + 0.5) / (totals + 0.5).sum()).log()
    common = totals.topk(min(_COMMON, vocabulary)).indices
    # One more column holds all the rarer tokens.
    column = torch.full((vocabulary,), len(common)).index_put((common,), torch.arange(len(common)))
    crowd = torch.zeros(len(common) + 1).index_add(0, column, log_rates.exp())
    counts = [
        torch.stack([column[text].bincount(minlength=len(crowd)) for text in texts]).float()
        for texts in tokens
    ]
    rng = random.Random(0)
    shared, own = (torch.zeros(size, requires_grad=True) for size in (1, len(crowd)))
    optimizer = torch.optim.Adam([shared, own])
    for step in range(_STEPS):
        halves = [_halves(texts, rng) for texts in rng.choices(counts, k=_AUTHORS_A_STEP)]
        seen, unseen = map(torch.stack, zip(*halves, strict=True))
        logits = crowd.log() + log_factors(seen, seen.sum(1, keepdim=True) * crowd, shared + own)
        loss = -(logits.log_softmax(1) * unseen).sum(1).div(unseen.sum(1)).mean()
        optimizer.zero_grad()
        (loss + _PENALTY * own.square().sum()).backward()
        optimizer.param_groups[0]["lr"] = 0.05 * (1 - step / _STEPS)
        optimizer.step()
    log_priors = (shared + torch.zeros(vocabulary).index_put((common,), own[:-1])).detach()
    save_tensors(
        out / FILE, {"rates": log_rates.half().numpy(), "priors": log_priors.half().numpy()}
    )


def _halves(texts: torch.Tensor, rng: random.Random) -> tuple[torch.Tensor, torch.Tensor]:
    order, cut = rng.sample(range(len(texts)), len(texts)), rng.randint(1, len(texts) - 1)
    return texts[order[:cut]].sum(0), texts[order[cut:]].sum(0)
