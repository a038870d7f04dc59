"""From a little of an author's writing, how much likelier each token is in the rest of it."""

from collections.abc import Sequence
from pathlib import Path

import torch

from penname.models.tensors import load_tensors

FILE = "habits.safetensors"


def log_factors(
    counts: torch.Tensor, expected: torch.Tensor, log_priors: torch.Tensor
) -> torch.Tensor:
    """A prior is how many uses the crowd's rate is worth: few where writers differ, as on "i"."""
    return ((counts + log_priors.exp()) / (expected + log_priors.exp())).log()


def habits(tokens: Sequence[int], folder: Path) -> torch.Tensor:
    """The log of how much more than others the writer of these tokens uses each token."""
    saved = load_tensors(folder / FILE)
    log_rates, log_priors = (torch.tensor(saved[key]).float() for key in ("rates", "priors"))
    counts = torch.tensor(tokens).bincount(minlength=len(log_rates))
    return log_factors(counts, len(tokens) * log_rates.exp(), log_priors)
