"""What a masked language model would put in a gap."""

import functools
from collections.abc import Sequence
from typing import Any

import torch
from transformers import AutoModelForMaskedLM

from penname.models.batching import by_length, padded
from penname.models.hardware import pick_device
from penname.models.kernels import speed_up
from penname.models.loading import load
from penname.text.spans import Span

_BATCH_TOKENS = 1024
_CONTEXT = 200


class MaskedModel:
    def __init__(self, model: Any, tokenizer: Any, device: torch.device, *, exact: bool = False):
        self.model, self.tokenizer, self.device = model, tokenizer, device
        self.gaps = torch.empty(0)
        speed_up(model, device, exact=exact)
        # Only the gaps need projecting onto the vocabulary, which is most of the head's work.
        model.get_output_embeddings().register_forward_pre_hook(lambda _, x: x[0][self.gaps])

    @torch.inference_mode()
    def guesses(self, gaps: Sequence[tuple[str, Span]], count: int) -> list[list[str]]:
        """For each text with one stretch hidden, the likeliest whole words, best first."""
        rows = [self._masked(*gap) for gap in gaps]
        found: list[list[str]] = [[] for _ in rows]
        for group in by_length([*map(len, rows)], _BATCH_TOKENS):
            batch = padded([rows[i] for i in group], self.tokenizer.pad_token_id)
            ids, mask = (part.to(self.device) for part in batch)
            self.gaps = ids == self.tokenizer.mask_token_id
            best = self.model(input_ids=ids, attention_mask=mask).logits.topk(5 * count).indices
            for i, tokens in zip(group, best.tolist(), strict=True):
                words = (self.tokenizer.decode([token]).strip() for token in tokens)
                found[i] = [word for word in words if word.isalpha()][:count]
        return found

    def _masked(self, text: str, gap: Span) -> list[int]:
        sides = [text[: gap.start].rstrip(), text[gap.end :]]
        before, after = self.tokenizer(sides, add_special_tokens=False).input_ids
        middle = [*before[-_CONTEXT:], self.tokenizer.mask_token_id, *after[:_CONTEXT]]
        return [self.tokenizer.cls_token_id, *middle, self.tokenizer.sep_token_id]


@functools.lru_cache(maxsize=1)
def load_masked_model(setting: str, device: str = "auto") -> MaskedModel:
    place = pick_device(device)
    return MaskedModel(*load(AutoModelForMaskedLM, setting), place)
