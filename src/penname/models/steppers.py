"""One decoder step for many rows, each row a distinct prefix of some source's output."""

from collections.abc import Callable
from typing import Any, Protocol

import torch
from torch.nn.functional import scaled_dot_product_attention as attend
from transformers import DynamicCache, EncoderDecoderCache
from transformers.modeling_outputs import BaseModelOutput

from penname.models.hints import NO_HINT, Hint
from penname.models.kernels import linear_layer


class Stepper(Protocol):
    """Starts with one row for each source."""

    def step(self, parents: list[int], tokens: list[int]) -> torch.Tensor:
        """Make row i the old row `parents[i]` followed by `tokens[i]`; return the next logits."""


class BlendedStepper:
    """Two models of the same rows, with log chances a `share` of the way from one to the other."""

    def __init__(self, first: Stepper, second: Stepper, share: float) -> None:
        self.first, self.second, self.share = first, second, share

    def step(self, parents: list[int], tokens: list[int]) -> torch.Tensor:
        return self.first.step(parents, tokens).lerp_(self.second.step(parents, tokens), self.share)


class BiasedStepper:
    def __init__(self, inner: Stepper, bias: torch.Tensor) -> None:
        self.inner, self.bias = inner, bias

    def step(self, parents: list[int], tokens: list[int]) -> torch.Tensor:
        logits = self.inner.step(parents, tokens)
        return logits.add_(self.bias.to(logits))


def dialled(stepper_with: Callable[[Hint], Stepper], hint: Hint, strength: float) -> Stepper:
    """A model told of an author, followed to that strength."""
    stepper = stepper_with(hint)
    if hint.bias is not None:
        stepper = BiasedStepper(stepper, hint.bias)
    return (
        stepper if strength in (0, 1) else BlendedStepper(stepper_with(NO_HINT), stepper, strength)
    )


class TransformersStepper:
    """Any encoder-decoder, through its own cache. `states` are the encoder's."""

    def __init__(self, model: Any, states: torch.Tensor, mask: torch.Tensor) -> None:
        self.model, self.states, self.mask = model, states, mask
        self.cache: Any = EncoderDecoderCache(DynamicCache(), DynamicCache())

    def step(self, parents: list[int], tokens: list[int]) -> torch.Tensor:
        order = torch.tensor(parents, device=self.mask.device)
        self.states, self.mask = self.states[order], self.mask[order]
        self.cache.reorder_cache(order)
        output = self.model(
            encoder_outputs=BaseModelOutput(self.states),
            attention_mask=self.mask,
            decoder_input_ids=torch.tensor(tokens, device=order.device)[:, None],
            use_cache=True,
            cache=self.cache,
        )
        logits: torch.Tensor = output.logits[:, -1]
        return logits


class BartStepper:
    """BART's decoder, with one copy of each source's keys and a cache that rows keep in place.

    Given a `shortlist`, it knows no other tokens, and numbers these by their place in the list.
    """

    def __init__(
        self,
        model: Any,
        states: torch.Tensor,
        mask: torch.Tensor,
        rows: int,
        steps: int,
        shortlist: torch.Tensor | None = None,
    ) -> None:
        self.decoder, self.shortlist = model.get_decoder(), shortlist
        self.head, self.shift = model.lm_head, model.final_logits_bias
        if shortlist is not None:
            self.head = linear_layer(self.decoder.embed_tokens.weight[shortlist], self.head)
            self.shift = self.shift[:, shortlist]
        self.heads = model.config.decoder_attention_heads
        # The sources lie end to end, and each row is shown only its own stretch.
        memory = states[mask.bool()]
        self.visible = torch.arange(len(mask), device=mask.device)[:, None] == mask.nonzero()[:, 0]
        self.memory = [
            [self._across(project(memory)).contiguous() for project in (cross.k_proj, cross.v_proj)]
            for cross in (layer.encoder_attn for layer in self.decoder.layers)
        ]
        width = memory.shape[1] // self.heads
        # Position before row, so that the pages of steps that never come are never touched.
        self.cache = memory.new_empty(len(self.decoder.layers), 2, steps, rows, self.heads, width)
        self.length = 0

    def step(self, parents: list[int], tokens: list[int]) -> torch.Tensor:
        self.visible = self.visible[parents]
        if moved := [row for row, parent in enumerate(parents) if row != parent]:
            written = self.cache[:, :, : self.length]
            written[:, :, :, moved] = written[:, :, :, [parents[row] for row in moved]]
        positions = self.decoder.embed_positions
        ids = torch.tensor(tokens, device=self.cache.device)
        states = self.decoder.embed_tokens(ids if self.shortlist is None else self.shortlist[ids])
        states = self.decoder.layernorm_embedding(
            states + positions.weight[self.length + positions.offset]
        )
        for layer, cache, memory in zip(self.decoder.layers, self.cache, self.memory, strict=True):
            states = layer.self_attn_layer_norm(
                states + self._recall(layer.self_attn, states, cache)
            )
            states = layer.encoder_attn_layer_norm(
                states + self._consult(layer.encoder_attn, states, memory)
            )
            states = layer.final_layer_norm(
                states + layer.fc2(layer.activation_fn(layer.fc1(states)))
            )
        self.length += 1
        logits: torch.Tensor = self.head(states)
        return logits.add_(self.shift)

    def _recall(self, attention: Any, states: torch.Tensor, cache: torch.Tensor) -> Any:
        rows = len(states)
        cache[0, self.length, :rows] = attention.k_proj(states).view(rows, self.heads, -1)
        cache[1, self.length, :rows] = attention.v_proj(states).view(rows, self.heads, -1)
        keys, values = cache[:, : self.length + 1, :rows].permute(0, 2, 3, 1, 4)
        query = attention.q_proj(states).view(rows, self.heads, 1, -1)
        return attention.out_proj(attend(query, keys, values).reshape(rows, -1))

    def _consult(self, attention: Any, states: torch.Tensor, memory: list[torch.Tensor]) -> Any:
        keys, values = memory
        mixed = attend(self._across(attention.q_proj(states)), keys, values, self.visible)
        return attention.out_proj(mixed[0].transpose(0, 1).flatten(1))

    def _across(self, states: torch.Tensor) -> torch.Tensor:
        """Rows as the positions of a single sequence, split into heads."""
        return states.view(1, len(states), self.heads, -1).transpose(1, 2)
