"""A generator by its setting: an encoder-decoder, a decoder-only model, or a server's address."""

import functools
import json

from transformers import AutoModelForCausalLM

from penname.errors import ModelError
from penname.models.adapters import adapter_folder, base_of, read_record
from penname.models.causal import Causal
from penname.models.generator import Generator, Seq2Seq, load_generator
from penname.models.hardware import pick_device
from penname.models.hub import fetch
from penname.models.loading import load
from penname.models.prompts import PARAPHRASE, Prompt
from penname.models.server import Server


def is_address(setting: str) -> bool:
    return setting.lower().startswith(("http://", "https://"))


def is_causal(setting: str) -> bool:
    try:
        config = json.loads((fetch(base_of(setting)) / "config.json").read_bytes())
    except (OSError, ValueError) as error:
        raise ModelError(f"'{setting}' has no config.json that can be read.") from error
    return not config.get("is_encoder_decoder", config.get("model_type") in ("bart", "t5"))


def local_generator(setting: str, device: str = "auto") -> Seq2Seq | Causal:
    return _causal(setting, device) if is_causal(setting) else load_generator(setting, device)


def generator_for(
    setting: str, device: str = "auto", prompt: Prompt = PARAPHRASE, *, allow_remote: bool = False
) -> Generator:
    """`prompt` is for a model that chats. An address may end in `#` and a model's name."""
    if is_address(setting):
        address, _, model = setting.partition("#")
        return Server(address, model or None, prompt=prompt, allow_remote=allow_remote)
    generator = local_generator(setting, device)
    return generator.asked(prompt) if isinstance(generator, Causal) else generator


@functools.lru_cache(maxsize=2)
def _causal(setting: str, device: str) -> Causal:
    place, folder = pick_device(device), adapter_folder(setting)
    task = read_record(folder)["task"] if folder else None
    return Causal(*load(AutoModelForCausalLM, setting), place, task)
