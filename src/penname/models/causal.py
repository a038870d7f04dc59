"""Text in, texts out, from a decoder-only model: one that chats, or one that we trained."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from transformers import DynamicCache

from penname.errors import InputError, ModelError
from penname.models.decoding import Strategy, decode
from penname.models.hints import HELD, NO_HINT, Hint, input_embeddings
from penname.models.kernels import speed_up
from penname.models.prompts import PARAPHRASE, Prompt, tuned_prompt, without_chatter
from penname.models.steppers import Stepper, dialled


class CausalStepper:
    """Starts with one row, which has read all of the prompt but its last token."""

    def __init__(self, model: Any, embedded: torch.Tensor) -> None:
        self.model, self.cache, self.device = model, DynamicCache(), embedded.device
        model(inputs_embeds=embedded, logits_to_keep=1, cache=self.cache, use_cache=True)

    def step(self, parents: list[int], tokens: list[int]) -> torch.Tensor:
        order, ids = torch.tensor([parents, tokens], device=self.device)
        self.cache.reorder_cache(order)
        output = self.model(ids[:, None], cache=self.cache, use_cache=True)
        logits: torch.Tensor = output.logits[:, -1]
        return logits


class Causal:
    """With a `task`, it gets the prompt that it was trained on. Without, it is asked in a chat."""

    def __init__(
        self,
        model: Any,
        tokenizer: Any,
        device: torch.device,
        task: str | None,
        *,
        exact: bool = False,
    ) -> None:
        if not task and not tokenizer.chat_template:
            raise ModelError("This model has no chat template. Choose an instruction-tuned one.")

        def trial(text: str) -> Any:
            return model(tokenizer(text, return_tensors="pt").input_ids, use_cache=False).logits

        speed_up(model, device, exact=exact, trial=trial)
        self.model, self.tokenizer, self.device, self.task = model, tokenizer, device, task
        self.prompt, self.hint, self.strength = PARAPHRASE, NO_HINT, 0.0

    def asked(self, prompt: Prompt) -> Causal:
        twin = copy.copy(self)
        twin.prompt = prompt
        return twin

    def hinted(self, hint: Hint, strength: float = 1.0) -> Causal:
        twin = copy.copy(self)
        twin.hint, twin.strength = hint if strength else NO_HINT, strength
        return twin

    def generate(self, texts: Sequence[str], strategy: Strategy) -> Iterator[list[str | None]]:
        return (self._outputs(text, strategy) for text in texts)

    @torch.inference_mode()
    def _outputs(self, text: str, strategy: Strategy) -> list[str | None]:
        ids, end = self._tokens(text, self.hint), self.tokenizer.eos_token_id
        limit = 3 * len(self.tokenizer(text).input_ids) // 2 + (12 if self.task else 60)
        if len(ids) + limit > (most := self.model.config.max_position_embeddings):
            raise InputError(f"A passage needs {len(ids) + limit} tokens; the model takes {most}.")
        stepper = dialled(lambda hint: self._stepper(text, hint), self.hint, self.strength)
        (paths,) = decode(stepper, strategy, ids[-1:], end, [limit])
        ended = (path.tokens[:-1] if path.tokens[-1] == end else () for path in paths)
        replies = (
            self.tokenizer.decode(list(tokens), skip_special_tokens=True) for tokens in ended
        )
        return [without_chatter(reply, text) or None for reply in replies]

    def _stepper(self, text: str, hint: Hint) -> Stepper:
        row = torch.tensor([self._tokens(text, hint)[:-1]], device=self.device)
        return CausalStepper(self.model, input_embeddings(self.model, row, hint.soft))

    def _tokens(self, text: str, hint: Hint) -> list[int]:
        if self.task:
            held = [] if hint.soft is None else [HELD] * len(hint.soft)
            return [*held, *self.tokenizer(tuned_prompt(self.task, text, hint.examples)).input_ids]
        chat = self.tokenizer.apply_chat_template(
            [{"role": "user", "content": "\0"}], tokenize=False, add_generation_prompt=True
        )
        before, _, after = chat.partition("\0")
        # Only the template's own markers are signals. In a user's text they stay text.
        parts = ((before, False), (self.prompt(text), True), (after, False))
        return [
            token
            for part, is_text in parts
            for token in self.tokenizer.encode(
                part, add_special_tokens=False, split_special_tokens=is_text
            )
        ]
