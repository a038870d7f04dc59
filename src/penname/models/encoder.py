"""Texts in, one vector each out, from a network that reads tokens."""

import functools
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel

from penname.models.batching import by_length, padded
from penname.models.hardware import batch_scale, pick_device
from penname.models.kernels import Trial, speed_up
from penname.models.loading import load

_BATCH_TOKENS = 1024
_PIECE_TOKENS = 256
_TEXTS_AT_ONCE = 2048


def masked_mean(states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    return (states.float() * mask[:, :, None]).sum(1) / mask.sum(1, keepdim=True)


class MeanPooled(torch.nn.Module):
    """The mean of a model's last token states, as sentence-transformers takes it."""

    def __init__(self, backbone: Any) -> None:
        super().__init__()
        self.backbone = backbone

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return masked_mean(self.backbone(input_ids=ids, attention_mask=mask)[0], mask)


def network_trial(network: torch.nn.Module, tokenizer: Any) -> Trial:
    """For a network that takes ids and a mask."""
    return lambda text: network(*padded([tokenizer(text).input_ids], 0))


class TextEncoder:
    def __init__(
        self, network: torch.nn.Module, tokenizer: Any, device: torch.device, *, exact: bool = False
    ) -> None:
        speed_up(network, device, exact=exact, trial=network_trial(network, tokenizer))
        self.network, self.tokenizer, self.device = network.eval(), tokenizer, device

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A row for each text. A long text is read in pieces, and gets their weighted mean."""
        batches = itertools.batched(texts, _TEXTS_AT_ONCE, strict=False)
        return np.concatenate([*map(self._encode, batches)])

    @torch.inference_mode()
    def token_states(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        """The backbone's last states for the first piece of each text, without its end marks."""
        backbone: Any = self.network.backbone
        pieces = self.tokenizer(list(texts), truncation=True, max_length=_PIECE_TOKENS).input_ids
        states = (backbone(torch.tensor([ids], device=self.device))[0] for ids in pieces)
        return [some[0, 1:-1].float().cpu().numpy() for some in states]

    @torch.inference_mode()
    def _encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        encoded = self.tokenizer(
            list(texts), truncation=True, max_length=_PIECE_TOKENS, return_overflowing_tokens=True
        )
        pieces, owners = encoded.input_ids, torch.tensor(encoded.overflow_to_sample_mapping)
        lengths = torch.tensor([len(piece) for piece in pieces])
        groups, found = by_length(lengths.tolist(), _BATCH_TOKENS * batch_scale(self.device)), []
        for group in groups:
            ids, mask = padded([pieces[i] for i in group], self.tokenizer.pad_token_id)
            found.append(self.network(ids.to(self.device), mask.to(self.device)).cpu())
        order = [index for group in groups for index in group]
        shares = lengths / torch.bincount(owners, lengths.float())[owners]
        vectors = torch.cat(found) * shares[order, None]
        return (
            vectors.new_zeros(len(texts), vectors.shape[1])
            .index_add_(0, owners[order], vectors)
            .numpy()
        )


@functools.lru_cache(maxsize=1)
def load_sentence_encoder(setting: str, device: str = "auto") -> TextEncoder:
    place = pick_device(device)
    model, tokenizer = load(AutoModel, setting)
    return TextEncoder(MeanPooled(model), tokenizer, place)
