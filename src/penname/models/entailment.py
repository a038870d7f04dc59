"""Whether one sentence follows from another."""

import functools
from collections.abc import Sequence
from typing import Any, Protocol

import torch
from transformers import AutoModelForSequenceClassification

from penname.errors import ModelError
from penname.models.batching import by_length
from penname.models.hardware import batch_scale, pick_device
from penname.models.kernels import speed_up
from penname.models.loading import load

_BATCH_TOKENS = 1200


class Entailment(Protocol):
    def follows(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each (premise, claim), the probability that the claim follows."""


class EntailmentModel:
    def __init__(self, model: Any, tokenizer: Any, device: torch.device, *, exact: bool = False):
        labels = {name.lower(): int(index) for index, name in model.config.id2label.items()}
        if "entailment" not in labels:
            raise ModelError(f"The entailment model has no such label, only {', '.join(labels)}.")

        if model.config.model_type == "deberta-v2" and model.config.relative_attention:
            for layer in model.base_model.encoder.layer:
                layer.attention.self.register_forward_pre_hook(_within_reach, with_kwargs=True)

        def trial(text: str) -> Any:
            return model.base_model(**tokenizer(text, text, return_tensors="pt"))[0]

        speed_up(model, device, exact=exact, trial=trial)
        self.model, self.tokenizer, self.device = model, tokenizer, device
        self.label = labels["entailment"]
        self.longest = model.config.max_position_embeddings - 2

    @torch.inference_mode()
    def follows(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        encoded = [self.tokenizer(*pair) for pair in pairs]
        # A pair too long to be read whole cannot be vouched for, and keeps its zero.
        chances = [0.0] * len(pairs)
        readable = [i for i, pair in enumerate(encoded) if len(pair.input_ids) <= self.longest]
        lengths = [len(encoded[i].input_ids) for i in readable]
        for group in by_length(lengths, _BATCH_TOKENS * batch_scale(self.device)):
            members = [readable[place] for place in group]
            batch = self.tokenizer.pad([encoded[i] for i in members], return_tensors="pt")
            logits = self.model(**batch.to(self.device)).logits
            for i, chance in zip(members, logits.softmax(1)[:, self.label].tolist(), strict=True):
                chances[i] = chance
        return chances


def _within_reach(attention: Any, given: Any, named: dict[str, Any]) -> None:
    """DeBERTa projects every relative position at every call, though a sentence uses few."""
    middle = len(named["rel_embeddings"]) // 2
    attention.pos_ebd_size = reach = min(middle, given[0].shape[1])
    named["rel_embeddings"] = named["rel_embeddings"][middle - reach : middle + reach]


@functools.lru_cache(maxsize=1)
def load_entailment(setting: str, device: str = "auto") -> EntailmentModel:
    place = pick_device(device)
    return EntailmentModel(*load(AutoModelForSequenceClassification, setting), place)
