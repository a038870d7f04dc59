"""What a generator is told of the author, and how that reaches its input."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch

SOFT_TOKENS = 4
# Among tokens, this holds a place for a soft one.
HELD = -1
_HIDDEN = 96


class Hint(NamedTuple):
    """An encoder reads `tokens` after its source. A decoder-only model is shown `examples`."""

    tokens: list[int]
    soft: torch.Tensor | None = None
    examples: Sequence[str] = ()
    # Added to the logits.
    bias: torch.Tensor | None = None


NO_HINT = Hint([])


class Projector(torch.nn.Module):
    """The two-layer MLP from a unit style vector to a few input embeddings."""

    def __init__(self, dimensions: int, width: int) -> None:
        super().__init__()
        self.first = torch.nn.Linear(dimensions, _HIDDEN)
        self.second = torch.nn.Linear(_HIDDEN, SOFT_TOKENS * width)

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        hidden = torch.nn.functional.gelu(self.first(vectors * vectors.shape[-1] ** 0.5))
        # Word embeddings are about this small.
        soft: torch.Tensor = 0.2 * self.second(hidden).unflatten(-1, (SOFT_TOKENS, -1))
        return soft


def input_embeddings(model: Any, ids: torch.Tensor, soft: torch.Tensor | None) -> torch.Tensor:
    """The tokens' embeddings, with the rows of `soft` in turn in the places held for them."""
    states: torch.Tensor = model.get_input_embeddings()(ids.clamp(min=0))
    if soft is None:
        return states
    return states.masked_scatter((ids == HELD)[:, :, None], soft.to(states))
