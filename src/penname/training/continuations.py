"""More machine text for the detector: a plain language model carries on people's openings."""

import json
import random
from collections.abc import Collection
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM

from penname.errors import InputError
from penname.models.adapters import base_of
from penname.models.hardware import batch_scale, pick_device
from penname.models.kernels import speed_up
from penname.models.loading import load
from penname.models.tagger import HUMAN, WINDOW
from penname.text.atomic import replacing
from penname.training.origins import PROMPT_WORDS, read_origins

_ROWS = 32
# Any cooler and a small model loops, which is too easy to tell.
_TEMPERATURES, _TOP_K = (0.75, 1.0), 300


def write_continuations(
    data: Path, count: int, out: Path, model: str, leave_out: Collection[str], device: str = "auto"
) -> None:
    """Each genre of `train` texts gives as many openings as any other."""
    rng, place = random.Random(0), pick_device(device)
    if not (genres := [*read_origins(data, leave_out)["train"][HUMAN].values()]):
        raise InputError(f"{data} has no 'train' texts by people.")
    openings = [
        " ".join(rng.choice(rng.choice(genres)).text.split()[:PROMPT_WORDS]) for _ in range(count)
    ]
    writer, tokenizer = load(AutoModelForCausalLM, model)
    tokenizer.pad_token, tokenizer.padding_side = tokenizer.eos_token, "left"
    speed_up(writer, place, exact=False)
    labels = {"generator": Path(base_of(model).name).name, "split": "train"}
    torch.manual_seed(0)
    with replacing(out) as scratch, scratch.open("w", encoding="utf-8") as file:
        for start in range(0, count, rows := _ROWS * batch_scale(place)):
            written = writer.generate(
                **tokenizer(openings[start : start + rows], padding=True, return_tensors="pt").to(
                    place
                ),
                do_sample=True,
                temperature=rng.uniform(*_TEMPERATURES),
                top_k=_TOP_K,
                max_new_tokens=WINDOW,
                pad_token_id=tokenizer.pad_token_id,
            )
            for text in tokenizer.batch_decode(written, skip_special_tokens=True):
                print(json.dumps({"text": text} | labels), file=file)
