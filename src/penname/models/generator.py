"""Text in, texts out, from an encoder-decoder model."""

import copy
import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

import torch
from torch.nn.functional import cross_entropy
from transformers import AutoModelForSeq2SeqLM
from transformers.modeling_outputs import BaseModelOutput

from penname import defaults
from penname.errors import InputError
from penname.models.batching import by_length, padded
from penname.models.decoding import Strategy, decode
from penname.models.hardware import batch_scale, pick_device
from penname.models.hints import NO_HINT, Hint, input_embeddings
from penname.models.kernels import speed_up
from penname.models.loading import load
from penname.models.steppers import BartStepper, Stepper, TransformersStepper, dialled
from penname.models.strategies import largest
from penname.text.spans import Span

# What one batch may hold. Together they bound the decoder's cache to well under a gigabyte.
_SOURCE_TOKENS = 640
_OUTPUT_TOKENS = 16_000
_SHORTLIST_FROM, _COOL = 8, 0.8
_COMMON, _RIVALS = 2000, 128
_IGNORED = -100

Outputs = list[Sequence[int] | None]


class Generator(Protocol):
    def generate(self, texts: Sequence[str], strategy: Strategy) -> Iterator[list[str | None]]:
        """The outputs for each text in turn. One that ran on without ending is None."""


class Seq2Seq:
    """`rewords` says that outputs are made of their source's words, and of words like those."""

    def __init__(
        self,
        model: Any,
        tokenizer: Any,
        device: torch.device,
        *,
        exact: bool = False,
        rewords: bool = False,
    ) -> None:
        def trial(text: str) -> Any:
            ids = tokenizer(text, return_tensors="pt").input_ids
            return model(ids, labels=ids, use_cache=False).logits

        speed_up(model, device, exact=exact, trial=trial)
        self.model, self.tokenizer, self.device = model, tokenizer, device
        settings = model.generation_config
        opening = (settings.decoder_start_token_id, settings.forced_bos_token_id)
        self.opening = [token for token in opening if token is not None]
        self.longest = getattr(model.config, "max_position_embeddings", 1024) - len(self.opening)
        self.hint, self.strength, self.rewords = NO_HINT, 0.0, rewords

    def hinted(self, hint: Hint, strength: float = 1.0) -> Seq2Seq:
        """The same weights, told of an author. A strength of 0 ignores the hint."""
        twin = copy.copy(self)
        twin.hint, twin.strength = hint if strength else NO_HINT, strength
        return twin

    def generate(self, texts: Sequence[str], strategy: Strategy) -> Iterator[list[str | None]]:
        for outputs in self.complete((self.tokenizer(t).input_ids for t in texts), strategy):
            yield [None if tokens is None else self.text_of(tokens) for tokens in outputs]

    def complete(self, sources: Iterable[list[int]], strategy: Strategy) -> Iterator[Outputs]:
        """As `generate`, from tokens to tokens."""
        room = min(_SOURCE_TOKENS * batch_scale(self.device), _OUTPUT_TOKENS // strategy.outputs)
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

        encoded, is_bart = self.encode(sources, self.hint), self.model.config.model_type == "bart"
        hint, shortlist = self.hint, None
        if is_bart and self._may_shortlist(strategy):
            shortlist = self._shortlist(sources, *encoded)
            hint = hint._replace(bias=None if hint.bias is None else hint.bias[shortlist.cpu()])

        def stepper_with(wanted: Hint) -> Stepper:
            states, mask = encoded if wanted is hint else self.encode(sources, wanted)
            if is_bart:
                return BartStepper(self.model, states, mask, rows, steps, shortlist)
            return TransformersStepper(self.model, states, mask)

        stepper, end = dialled(stepper_with, hint, self.strength), self.tokenizer.eos_token_id
        names = range(self.model.config.vocab_size) if shortlist is None else shortlist.tolist()
        return [
            [[names[t] for t in path.tokens] if path.tokens[-1] == end else None for path in paths]
            for paths in decode(stepper, strategy, self.opening, end, limits)
        ]

    def _may_shortlist(self, strategy: Strategy) -> bool:
        """Only for many outputs that stay among the likely tokens, and reword their source."""
        is_cool = getattr(strategy, "temperature", 0) <= _COOL
        return self.rewords and is_cool and strategy.outputs >= _SHORTLIST_FROM

    def _shortlist(
        self, sources: list[list[int]], states: torch.Tensor, mask: torch.Tensor
    ) -> torch.Tensor:
        """The commonest tokens, and those that the model would consider in place of a source's.

        Projecting onto the whole vocabulary is nearly half of a step's work.
        """
        labels = padded(sources, _IGNORED)[0].to(self.device)
        chances = self._logits(states, mask, labels)[labels != _IGNORED]
        likely = largest(chances, _RIVALS)[1].flatten()
        # BART's vocabulary is in order of frequency, so the special tokens keep their numbers.
        wanted = torch.cat([torch.arange(_COMMON).to(likely), likely, labels[labels > 0]])
        return wanted.bincount().nonzero()[:, 0]

    def _logits(self, states: torch.Tensor, mask: torch.Tensor, labels: torch.Tensor) -> Any:
        logits = self.model(
            encoder_outputs=BaseModelOutput(states),
            attention_mask=mask,
            decoder_input_ids=self.model.prepare_decoder_input_ids_from_labels(labels),
            use_cache=False,
        ).logits
        return logits if self.hint.bias is None else logits.add_(self.hint.bias.to(logits))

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
            labels = padded([outputs[i].input_ids for i in group], _IGNORED)[0].to(self.device)
            logits = self._logits(states, mask, labels)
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
    place, rewords = pick_device(device), setting in (defaults.INVERTER, defaults.REWRITER)
    return Seq2Seq(*load(AutoModelForSeq2SeqLM, setting), place, rewords=rewords)
