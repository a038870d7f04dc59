"""Our own style encoder, and the encoder of subject matter that is fused with it."""

import functools
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel

from penname.errors import ModelError
from penname.models.adapters import adapter_folder, load_head, read_record
from penname.models.encoder import TextEncoder, masked_mean
from penname.models.hardware import pick_device
from penname.models.loading import load
from penname.style.interface import StyleEncoder, Vectors, unit_rows

_DIMENSIONS = 192


class Head(torch.nn.Module):
    """Pooled states all point much the same way, so they are standardised before projection."""

    centre: torch.Tensor
    spread: torch.Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        self.project = torch.nn.Linear(width, _DIMENSIONS, bias=False)

    def forward(self, pooled: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.normalize(
            self.project((pooled - self.centre) / self.spread).float()
        )


class StyleNetwork(torch.nn.Module):
    """Reads every layer, since spelling and punctuation show low down and phrasing higher up."""

    def __init__(self, backbone: Any) -> None:
        super().__init__()
        self.backbone = backbone
        self.head = Head(backbone.config.num_hidden_layers * backbone.config.hidden_size)

    def pooled(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        output = self.backbone(input_ids=ids, attention_mask=mask, output_hidden_states=True)
        return torch.cat([masked_mean(states, mask) for states in output.hidden_states[1:]], 1)

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> Any:
        return self.head(self.pooled(ids, mask))


@dataclass(frozen=True)
class PassageMean(StyleEncoder):
    """A set's vector is the mean of its passages' vectors, weighted by their length."""

    encode: Callable[[Sequence[str]], NDArray[np.float32]]

    def embed(self, sets: Sequence[Sequence[str]]) -> Vectors:
        passages = list(itertools.chain.from_iterable(sets))
        weighted = unit_rows(self.encode(passages)) * np.array([[len(p)] for p in passages], "f")
        return unit_rows(np.add.reduceat(weighted, np.cumsum([0, *map(len, sets[:-1])])))


@functools.lru_cache(maxsize=1)
def load_style_network(setting: str, device: str = "auto", *, exact: bool = False) -> TextEncoder:
    folder = adapter_folder(setting)
    if not folder or (record := read_record(folder))["task"] != "style":
        raise ModelError(f"'{setting}' is not an encoder made by `penname train style`.")
    backbone, tokenizer = load(AutoModel, setting, num_hidden_layers=record["layers"])
    network = StyleNetwork(backbone).requires_grad_(False)
    load_head(network.head, folder)
    return TextEncoder(network, tokenizer, pick_device(device), exact=exact)
