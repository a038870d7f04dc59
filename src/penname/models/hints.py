"""What a generator is told of the author, after the source so that the source keeps its places."""

from typing import Any, NamedTuple

import torch

SOFT_TOKENS = 4
_HIDDEN = 96


class Hint(NamedTuple):
    """Padding among the `tokens` holds a place for each row of `soft`."""

    tokens: list[int]
    soft: torch.Tensor | None = None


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


def input_embeddings(
    model: Any, ids: torch.Tensor, mask: torch.Tensor, soft: torch.Tensor | None
) -> torch.Tensor:
    """The tokens' embeddings, with the rows of `soft` in turn in the places held for them."""
    states: torch.Tensor = model.get_input_embeddings()(ids)
    if soft is None:
        return states
    is_held = (ids == model.config.pad_token_id) & mask.bool()
    return states.masked_scatter(is_held[:, :, None], soft.to(states))
