"""Whether a text reads like an LLM's paraphrase. It steers other verbs, and is no verdict."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from penname.models.tensors import load_tensors
from penname.shipped import WEIGHTS
from penname.style.grams import frame_grams, word_grams

FILE = "gate.safetensors"
_BITS = 17


def gate_features(passages: Sequence[str]) -> sparse.csr_array:
    """Which short runs of words and of frames each passage holds, at unit length."""
    grams = (np.concatenate([*word_grams(p)[:2], *frame_grams(p)[:3]]) for p in passages)
    held = [np.unique(some >> np.uint32(32 - _BITS)).astype(np.int32) for some in grams]
    sizes = np.array([len(some) for some in held])
    ends = np.cumsum([0, *sizes], dtype=np.int32)
    parts = (np.repeat(np.maximum(sizes, 1) ** -0.5, sizes), np.concatenate(held), ends)
    return sparse.csr_array(parts, shape=(len(passages), 2**_BITS))


def looks_paraphrased(passages: Sequence[str]) -> float:
    weights, bias = _model()
    logits = gate_features(passages) @ weights + bias
    return float(expit(np.average(logits, weights=[*map(len, passages)])))


@functools.cache
def _model() -> tuple[NDArray[np.float32], float]:
    saved = load_tensors(WEIGHTS / "attribution" / FILE)
    return saved["weights"].astype(np.float32), float(saved["bias"][0])
