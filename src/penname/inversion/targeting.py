"""Inverting toward an author, by examples of their writing or by its style vector (section 4.2)."""

import functools
from collections.abc import Iterable, Sequence
from typing import Any

import torch

from penname import defaults
from penname.errors import InputError, ModelError
from penname.models.adapters import adapter_folder, adapter_hash, load_head, read_record
from penname.models.causal import Causal
from penname.models.choice import local_generator
from penname.models.generator import Seq2Seq
from penname.models.habits import habits
from penname.models.hints import HELD, SOFT_TOKENS, Hint, Projector
from penname.models.prompts import tuned_prompt
from penname.models.server import Server
from penname.style.choice import style_encoder
from penname.style.interface import passages_of
from penname.text.passages import plain_form
from penname.text.sentences import sentences, windows

EXAMPLES = 5
_EXAMPLE_CHARACTERS = 110


def example_passages(text: str) -> list[str]:
    """Short stretches: the encoder reads them again for every window of the paraphrase."""
    text = plain_form(text)
    found = (span.of(text) for span in windows(sentences(text), _EXAMPLE_CHARACTERS))
    most = 3 * _EXAMPLE_CHARACTERS // 2
    return [some if len(some) <= most else some[:most].rsplit(" ", 1)[0] for some in found]


def example_tokens(examples: Sequence[str], tokenizer: Any) -> list[int]:
    encoded = tokenizer([f" {text}" for text in examples], add_special_tokens=False).input_ids
    return [token for tokens in encoded for token in (*tokens, tokenizer.eos_token_id)]


def author_tokens(texts: Iterable[str], tokenizer: Any) -> list[int]:
    """In windows, as they are decoded: a word at a window's start is a token of its own."""
    parts = [
        span.of(text)
        for text in map(plain_form, texts)
        for span in windows(sentences(text), _EXAMPLE_CHARACTERS)
    ]
    return [t for ids in tokenizer(parts, add_special_tokens=False).input_ids for t in ids]


def targeted(
    setting: str, writing: Iterable[str], mode: str, strength: float, device: str = "auto"
) -> Seq2Seq | Causal:
    """The generator, leaning toward the author of `writing`. `mode` is examples or embedding."""
    if not 0 <= strength <= defaults.MOST_STRENGTH:
        raise InputError(f"Give a strength from 0 to {defaults.MOST_STRENGTH}, not {strength}.")
    generator = local_generator(setting, device)
    return generator.hinted(_hint(writing, mode, setting, generator, device), strength)


def served_inverter(setting: str, writing: Sequence[str], *, allow_remote: bool = False) -> Server:
    """A trained decoder-only inverter behind a server. It can be aimed only by examples."""
    address, _, model = setting.partition("#")
    prompt = functools.partial(tuned_prompt, "inverter", examples=_spread(writing))
    return Server(address, model or None, prompt=prompt, chats=False, allow_remote=allow_remote)


def _spread(texts: Sequence[str]) -> list[str]:
    passages = [passage for text in sorted(texts) for passage in example_passages(text)]
    return passages[:: max(1, len(passages) // EXAMPLES)][:EXAMPLES]


def _hint(
    writing: Iterable[str], mode: str, setting: str, generator: Seq2Seq | Causal, device: str
) -> Hint:
    folder = adapter_folder(setting)
    if not folder or not (record := read_record(folder)).get("style_sha256"):
        raise ModelError(f"'{setting}' cannot aim at an author. Train it on pairs with 'author'.")
    texts = sorted({text for text in writing if text.strip()})
    if not texts:
        raise InputError("Give some writing by the author to aim at.")
    if mode not in ("examples", "embedding"):
        raise InputError(f"There is no targeting '{mode}'. Choose examples or embedding.")
    bias = habits(author_tokens(texts, generator.tokenizer), folder)
    if mode == "examples":
        examples = _spread(texts)
        return Hint(example_tokens(examples, generator.tokenizer), examples=examples, bias=bias)
    if adapter_hash(record["style"]) != record["style_sha256"]:
        raise ModelError(f"'{setting}' learnt from other weights of '{record['style']}'. Retrain.")
    sets = [[passage for text in texts for passage in passages_of(text)]]
    vector = torch.from_numpy(style_encoder(record["style"], sets, device).embed(sets))
    projector = Projector(vector.shape[1], generator.model.config.hidden_size)
    load_head(projector, folder)
    return Hint([HELD] * SOFT_TOKENS, projector(vector)[0].detach(), bias=bias)
