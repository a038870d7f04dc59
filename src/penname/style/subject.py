"""What a person writes about, with what varies from one of their texts to the next played down."""

import functools
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from penname import defaults
from penname.models.encoder import load_sentence_encoder
from penname.models.tensors import load_tensors
from penname.shipped import WEIGHTS
from penname.style.interface import unit_rows

FILE = "subject.safetensors"


def subject_encoder(device: str = "auto") -> Callable[[Sequence[str]], NDArray[np.float32]]:
    encode, (centre, whitening) = load_sentence_encoder(defaults.SENTENCES, device).encode, _saved()
    return lambda passages: (unit_rows(encode(passages)) - centre) @ whitening


@functools.cache
def _saved() -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    saved = load_tensors(WEIGHTS / "attribution" / FILE)
    return saved["centre"].astype(np.float32), saved["whitening"].astype(np.float32)
