"""Text in, texts out, from an encoder-decoder model."""

import copy
import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

import torch
from torch.nn.functional import cross_entropy
from transformers import AutoModelForSeq2SeqLM
from transformers.modeling_outputs import BaseModelOutput

from penname.errors import InputError
from penname.models.batching import by_length, padded
from penname.models.decoding import Strategy, decode
from penname.models.hardware import pick_device
from penname.models.hints import NO_HINT, Hint, input_embeddings
from penname.models.kernels import speed_up
from penname.models.loading import load
from penname.models.steppers import BartStepper, Stepper, TransformersStepper, dialled
from penname.text.spans import Span

# What one batch may hold. Together they bound the decoder's cache to well under a gigabyte.
_SOURCE_TOKENS = 640
_OUTPUT_TOKENS = 16_000

Outputs = list[Sequence[int] | None]


class Generator(Protocol):
    def generate(self, texts: Sequence[str], strategy: Strategy) -> Iterator[list[str | None]]:
        """The outputs for each text in turn. One that ran on without ending is None."""


class Seq2Seq:
    def __init__(self, model: Any, tokenizer: Any, device: torch.device, *, exact: bool = False):
        def trial(text: str) -> Any:
            ids = tokenizer(text, return_tensors="pt").input_ids
            return model(ids, labels=ids, use_cache=False).logits

        speed_up(model, device, exact=exact, trial=trial)
        self.model, self.tokenizer, self.device = model, tokenizer, device
        settings = model.generation_config
        opening = (settings.decoder_start_token_id, settings.forced_bos_token_id)
        self.opening = [token for token in opening if token is not None]
        self.longest = getattr(model.config, "max_position_embeddings", 1024) - len(self.opening)
        self.hint, self.strength = NO_HINT, 0.0

    def hinted(self, hint: Hint, strength: float = 1.0) -> "Seq2Seq":
        """The same weights, told of an author. A strength of 0 ignores the hint."""
        twin = copy.copy(self)
        twin.hint, twin.strength = hint if strength else NO_HINT, strength
        return twin

    def generate(self, texts: Sequence[str], strategy: Strategy) -> Iterator[list[str | None]]:
        for outputs in self.complete((self.tokenizer(t).input_ids for t in texts), strategy):
            yield [None if tokens is None else self.text_of(tokens) for tokens in outputs]

    def complete(self, sources: Iterable[list[int]], strategy: Strategy) -> Iterator[Outputs]:
        """As `generate`, from tokens to tokens."""
        room = min(_SOURCE_TOKENS, _OUTPUT_TOKENS // strategy.outputs)
        batch: list[list[int]] = []
        for ids in sources:
            if len(ids) > (most := self.longest - len(self.hint.tokens)):
                raise InputError(f"A passage has {len(ids)} tokens; the model takes {most}.")
            if batch and sum(map(len, batch)) + len(ids) > room:
                yield from self._run(batch, strategy)
                batch = []
            batch.append(ids)
        if batch:
            yield from self._run(batch, strategy)

    @torch.inference_mode()
    def _run(self, sources: list[list[int]], strategy: Strategy) -> list[Outputs]:
        limits = [min(self.longest, 3 * len(source) // 2 + 12) for source in sources]
        rows, steps = len(sources) * strategy.outputs, len(self.opening) + max(limits)

        def stepper_with(hint: Hint) -> Stepper:
            if self.model.config.model_type == "bart":
                return BartStepper(self.model, *self.encode(sources, hint), rows, steps)
            return TransformersStepper(self.model, *self.encode(sources, hint))

        stepper = dialled(stepper_with, self.hint, self.strength)
        end = self.tokenizer.eos_token_id
        return [
            [path.tokens if path.tokens[-1] == end else None for path in paths]
            for paths in decode(stepper, strategy, self.opening, end, limits)
        ]

    def encode(
        self, sources: Sequence[list[int]], hint: Hint = NO_HINT
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The encoder's states, and their mask."""
        rows = [source + hint.tokens for source in sources]
        ids, mask = (part.to(self.device) for part in padded(rows, self.tokenizer.pad_token_id))
        soft = None if hint.soft is None else hint.soft.repeat(len(rows), 1)
        embedded = input_embeddings(self.model, ids, soft)
        return self.model.get_encoder()(inputs_embeds=embedded, attention_mask=mask)[0], mask

    @torch.inference_mode()
    def surprisals(self, pairs: Sequence[tuple[str, str]]) -> list[list[tuple[Span, float]]]:
        """For each (source, output), the place and the surprisal in nats of each output token."""
        sources = [self.tokenizer(source).input_ids for source, _ in pairs]
        outputs = [self.tokenizer(output, return_offsets_mapping=True) for _, output in pairs]
        found: list[list[tuple[Span, float]]] = [[] for _ in pairs]
        for group in by_length([len(output.input_ids) for output in outputs], _SOURCE_TOKENS):
            states, mask = self.encode([sources[i] for i in group], self.hint)
            labels = padded([outputs[i].input_ids for i in group], -100)[0].to(self.device)
            logits = self.model(
                encoder_outputs=BaseModelOutput(states),
                attention_mask=mask,
                decoder_input_ids=self.model.prepare_decoder_input_ids_from_labels(labels),
                use_cache=False,
            ).logits
            if self.hint.bias is not None:
                logits += self.hint.bias.to(logits)
            losses = cross_entropy(logits.flatten(0, 1), labels.flatten(), reduction="none")
            for i, row in zip(group, losses.view_as(labels).tolist(), strict=True):
                found[i] = list(zip(map(Span._make, outputs[i].offset_mapping), row, strict=False))
        return found

    def text_of(self, tokens: Sequence[int]) -> str:
        text: str = self.tokenizer.decode(
            list(tokens), skip_special_tokens=True, clean_up_tokenization_spaces=False
        )
        return text.strip()


# `obfuscate` may use a model of the user's beside the two shipped ones.
@functools.lru_cache(maxsize=3)
def load_generator(setting: str, device: str = "auto") -> Seq2Seq:
    place = pick_device(device)
    return Seq2Seq(*load(AutoModelForSeq2SeqLM, setting), place)
