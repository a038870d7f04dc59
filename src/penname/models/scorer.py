"""How surprised a language model is by each token of a text."""

import functools
from typing import Any

import torch
from transformers import AutoModelForCausalLM

from penname.errors import ModelError
from penname.models.hardware import pick_device
from penname.models.kernels import speed_up
from penname.models.loading import load
from penname.progress import Report, silent
from penname.text.spans import Span

_LONGEST_CONTEXT = 1024


class Scorer:
    def __init__(self, model: Any, tokenizer: Any, device: torch.device) -> None:
        # Variance magnifies rounding, so this model stays in float32.
        speed_up(model, device, exact=True)
        self.model, self.tokenizer, self.device = model, tokenizer, device
        positions = getattr(model.config, "max_position_embeddings", _LONGEST_CONTEXT)
        self.context = min(_LONGEST_CONTEXT, positions)

    @torch.inference_mode()
    def surprisals(self, text: str, report: Report = silent) -> tuple[list[Span], list[float]]:
        """Each token's place and its surprisal in nats, after an end-of-text token.

        Past the model's context, windows overlap so that a token has a quarter of it to go on.
        """
        encoded = self.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
        ids = torch.tensor([self.tokenizer.eos_token_id, *encoded.input_ids], device=self.device)
        total = len(ids) - 1
        values: list[float] = []
        while (done := len(values)) < total:
            start = max(0, done - self.context // 4)
            end = min(start + self.context, total)
            output = self.model(ids[None, start:end], use_cache=False, logits_to_keep=end - done)
            logits, targets = output.logits[0], ids[done + 1 : end + 1]
            values += torch.nn.functional.cross_entropy(logits, targets, reduction="none").tolist()
            report(end, total)
        return [Span(*place) for place in encoded.offset_mapping], values


@functools.lru_cache(maxsize=1)
def load_scorer(setting: str, device: str = "auto") -> Scorer:
    place = pick_device(device)
    model, tokenizer = load(AutoModelForCausalLM, setting)
    if tokenizer.eos_token_id is None or not getattr(model.config, "is_decoder", True):
        raise ModelError(f"'{setting}' does not read left to right. Choose a model like GPT-2.")
    return Scorer(model, tokenizer, place)
