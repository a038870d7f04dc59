"""LUAR (Rivera-Soto et al. 2021), run from its weights alone, with none of its remote code."""

import itertools
from collections.abc import Sequence

import numpy as np
import torch
from safetensors.torch import load_file
from transformers import AutoTokenizer, RobertaConfig, RobertaModel

from penname.errors import ModelError
from penname.models.encoder import MeanPooled, TextEncoder
from penname.models.hardware import pick_device
from penname.models.hub import Source, fetch
from penname.style.interface import StyleEncoder, Vectors, unit_rows

_HEAD_WIDTH = 64


class Luar(StyleEncoder):
    def __init__(self, setting: str, device: str = "auto", *, exact: bool = False) -> None:
        folder = fetch(Source.parse(setting))
        weights = {
            k: w.float() for f in folder.glob("*.safetensors") for k, w in load_file(f).items()
        }
        try:
            self.projection, self.bias = weights["linear.weight"], weights["linear.bias"]
            backbone = _backbone({k.removeprefix("transformer."): w for k, w in weights.items()})
        except KeyError as error:
            raise ModelError(f"'{setting}' is not laid out like LUAR: it lacks {error}.") from error
        # Given a config, transformers does not read LUAR's own, which points at remote code.
        tokenizer = AutoTokenizer.from_pretrained(
            folder, config=backbone.config, trust_remote_code=False, split_special_tokens=True
        )
        self.encoder = TextEncoder(
            MeanPooled(backbone), tokenizer, pick_device(device), exact=exact
        )

    def embed(self, sets: Sequence[Sequence[str]]) -> Vectors:
        means = torch.from_numpy(self.encoder.encode(list(itertools.chain.from_iterable(sets))))
        attend = torch.nn.functional.scaled_dot_product_attention
        episodes = (part[None, None] for part in means.split([*map(len, sets)]))
        pooled = torch.stack([attend(part, part, part)[0, 0].amax(0) for part in episodes])
        return unit_rows(np.asarray(pooled @ self.projection.T + self.bias))


def _backbone(weights: dict[str, torch.Tensor]) -> RobertaModel:
    """The RoBERTa that these weights fit. LUAR's own config does not describe it."""
    vocabulary, width = weights["embeddings.word_embeddings.weight"].shape
    config = RobertaConfig(
        vocab_size=vocabulary,
        hidden_size=width,
        num_attention_heads=width // _HEAD_WIDTH,
        num_hidden_layers=sum(key.endswith("query.weight") for key in weights),
        intermediate_size=len(weights["encoder.layer.0.intermediate.dense.bias"]),
        max_position_embeddings=len(weights["embeddings.position_embeddings.weight"]),
        type_vocab_size=len(weights["embeddings.token_type_embeddings.weight"]),
        layer_norm_eps=1e-5,
    )
    model = RobertaModel(config, add_pooling_layer=False).requires_grad_(False)
    model.load_state_dict({key: weights[key] for key in model.state_dict()})
    return model
