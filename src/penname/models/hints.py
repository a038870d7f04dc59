"""What a generator is told of the author, and how that reaches its input."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch

SOFT_TOKENS = 4
# Among tokens, this holds a place for a soft one.
HELD = -1
_HIDDEN = 96
# How many uses of a token it takes to believe that an author's rate is not everyone's.
_PRIOR_USES = 5.0


class Hint(NamedTuple):
    """An encoder reads `tokens` after its source. A decoder-only model is shown `examples`."""

    tokens: list[int]
    soft: torch.Tensor | None = None
    examples: Sequence[str] = ()
    # Added to the logits.
    bias: torch.Tensor | None = None


NO_HINT = Hint([])


class Projector(torch.nn.Module):
    """The two-layer MLP from a unit style vector to a few input embeddings.

    It also keeps the log of each token's rate among the authors that it learnt from.
    """

    log_rates: torch.Tensor

    def __init__(self, dimensions: int, width: int, vocabulary: int) -> None:
        super().__init__()
        self.register_buffer("log_rates", torch.zeros(vocabulary))
        self.first = torch.nn.Linear(dimensions, _HIDDEN)
        self.second = torch.nn.Linear(_HIDDEN, SOFT_TOKENS * width)

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        hidden = torch.nn.functional.gelu(self.first(vectors * vectors.shape[-1] ** 0.5))
        # Word embeddings are about this small.
        soft: torch.Tensor = 0.2 * self.second(hidden).unflatten(-1, (SOFT_TOKENS, -1))
        return soft

    def learn_rates(self, texts: Sequence[list[int]]) -> None:
        counts = self._counts(texts) + 0.5
        self.log_rates = (counts / counts.sum()).log()

    def habits(self, texts: Sequence[list[int]]) -> torch.Tensor:
        """The log of how much more than others this author uses each token."""
        counts = self._counts(texts)
        expected = counts.sum() * self.log_rates.exp()
        return ((counts + _PRIOR_USES) / (expected + _PRIOR_USES)).log()

    def _counts(self, texts: Sequence[list[int]]) -> torch.Tensor:
        tokens = torch.tensor([token for text in texts for token in text])
        return tokens.bincount(minlength=len(self.log_rates)).float()


def input_embeddings(model: Any, ids: torch.Tensor, soft: torch.Tensor | None) -> torch.Tensor:
    """The tokens' embeddings, with the rows of `soft` in turn in the places held for them."""
    states: torch.Tensor = model.get_input_embeddings()(ids.clamp(min=0))
    if soft is None:
        return states
    return states.masked_scatter((ids == HELD)[:, :, None], soft.to(states))
