"""How surprised a language model is by each token of a text."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from rapidfuzz.distance import Postfix, Prefix
from torch.nn.functional import cross_entropy
from transformers import AutoModelForCausalLM

from penname.errors import ModelError
from penname.models.batching import by_length
from penname.models.hardware import pick_device
from penname.models.kernels import speed_up
from penname.models.loading import load
from penname.progress import Report, silent
from penname.text.spans import Span

_LONGEST_CONTEXT = 1024
# Sums over the vocabulary are quickest while their rows fit the processor's cache.
_ROWS = 16
_TREE_TOKENS = 400


class Scorer:
    def __init__(self, model: Any, tokenizer: Any, device: torch.device, *, exact: bool = True):
        def trial(text: str) -> Any:
            ids = torch.tensor([[tokenizer.eos_token_id, *tokenizer(text).input_ids]])
            return model(ids, use_cache=False).logits

        if model.config.model_type == "gpt2" and not exact:
            # Its logits all lie near -100, where bfloat16 is coarse. This changes no probability.
            weight = model.lm_head.weight
            model.lm_head.weight = torch.nn.Parameter(weight - weight.mean(0), requires_grad=False)
        speed_up(model, device, exact=exact, trial=trial)
        self.model, self.tokenizer, self.device = model, tokenizer, device
        positions = getattr(model.config, "max_position_embeddings", _LONGEST_CONTEXT)
        self.context = min(_LONGEST_CONTEXT, positions)

    def surprisals(self, text: str, report: Report = silent) -> tuple[list[Span], list[float]]:
        """Each token's place and its surprisal in nats, after an end-of-text token."""
        encoded = self.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
        values: list[float] = []
        for logits, targets in self.predictions(encoded.input_ids):
            values += cross_entropy(logits, targets, reduction="none").tolist()
            report(len(values), len(encoded.input_ids))
        return [Span(*place) for place in encoded.offset_mapping], values

    def tokens(self, text: str) -> list[int]:
        ids: list[int] = self.tokenizer(text, add_special_tokens=False).input_ids
        return ids

    @torch.inference_mode()
    def predictions(self, tokens: Sequence[int]) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
        """The logits for a few tokens at a time, and the tokens that came.

        Past the model's context, windows overlap so that a token has a quarter of it to go on.
        """
        ids = torch.tensor([self.tokenizer.eos_token_id, *tokens], device=self.device)
        done = 0
        while done < len(tokens):
            start = max(0, done - self.context // 4)
            end = min(start + self.context, len(tokens))
            output = self.model(ids[None, start:end], use_cache=False, logits_to_keep=end - done)
            targets = ids[done + 1 : end + 1]
            yield from zip(output.logits[0].split(_ROWS), targets.split(_ROWS), strict=True)
            done = end

    def variant_surprisals(
        self, text: str, variants: Sequence[str], reach: int
    ) -> list[list[float]]:
        """The surprisals of a short text's tokens, and then of each variant's.

        A variant is read only from where it departs until `reach` tokens after it rejoins. The rest
        of its values are the text's own.
        """
        trunk = self.tokens(text)
        if not variants or len(trunk) > self.context // 2:
            return [self.surprisals(some)[1] for some in (text, *variants)]
        branches = []
        for ids in self.tokenizer(list(variants), add_special_tokens=False).input_ids:
            start = Prefix.similarity(trunk, ids)
            tail = max(0, Postfix.similarity(trunk[start:], ids[start:]) - reach)
            branches.append((start, ids[start : len(ids) - tail], len(trunk) - tail))
        found: list[tuple[int, list[float]]] = []
        for group in by_length([len(ids) for _, ids, _ in branches], _TREE_TOKENS):
            own, *values = self._tree(trunk, [branches[i][:2] for i in group])
            found += zip(group, values, strict=True)
        return [own, *(own[: branches[i][0]] + v + own[branches[i][2] :] for i, v in sorted(found))]

    @torch.inference_mode()
    def _tree(self, trunk: list[int], branches: list[tuple[int, list[int]]]) -> list[list[float]]:
        """One pass, with the branches end to end. Each sees its part of the trunk and itself."""
        # For each token read: the token, its position, its branch, and where that leaves the trunk.
        read = [(t, k, -1, k) for k, t in enumerate([self.tokenizer.eos_token_id, *trunk])]
        rows = list(range(len(trunk)))
        for branch, (start, ids) in enumerate(branches):
            rows += [start, *range(len(read), len(read) + len(ids))][: len(ids)]
            read += [(token, start + k, branch, start) for k, token in enumerate(ids[:-1], 1)]
        tokens, places, owners, forks = torch.tensor(read, device=self.device).T
        sees = torch.where(owners == -1, places <= forks[:, None], owners == owners[:, None])
        logits = self.model(
            tokens[None],
            attention_mask=torch.where(sees & (places <= places[:, None]), 0, -torch.inf)[
                None, None
            ],
            position_ids=places[None],
            use_cache=False,
        ).logits[0]
        totals = torch.cat([some.logsumexp(1) for some in logits.split(_ROWS)])
        parts = [trunk, *(ids for _, ids in branches)]
        values = totals[rows] - logits[rows, [token for part in parts for token in part]]
        return [some.tolist() for some in values.split([*map(len, parts)])]


@functools.lru_cache(maxsize=3)
def load_scorer(setting: str, device: str = "auto", *, exact: bool = True) -> Scorer:
    """UID's variance magnifies rounding, and needs `exact`. A mean over tokens does not."""
    place = pick_device(device)
    model, tokenizer = load(AutoModelForCausalLM, setting)
    if tokenizer.eos_token_id is None or not getattr(model.config, "is_decoder", True):
        raise ModelError(f"'{setting}' does not read left to right. Choose a model like GPT-2.")
    return Scorer(model, tokenizer, place, exact=exact)
