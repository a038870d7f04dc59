"""N-grams as 32-bit hashes, so that they are quick to count and statistics hold no text.

The low four bits of a hash give the n-gram's kind: its family and its length.
"""

import functools
import re
import zlib

import numpy as np
from numpy.typing import NDArray

from penname.style.function_words import FUNCTION_WORDS

Grams = NDArray[np.uint32]

KINDS = 16
BUCKETS = 2**20
TOKEN = re.compile(r"\w+(?:'\w+)*|[^\w\s]+")
_STEP = np.uint64(1_000_003)
_MIX = np.uint64(0x9E3779B97F4A7C15)
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|ly|tion|n't|'s|s)$")


def character_grams(text: str) -> list[Grams]:
    """Runs of one to five characters, with case and punctuation as written."""
    codes = np.frombuffer(f" {text} ".encode("utf-32-le", "replace"), np.uint32)
    return _hashed_runs(codes.astype(np.uint64), range(5))


def word_grams(text: str) -> list[Grams]:
    """Runs of one to three words or punctuation marks, in lower case."""
    return _hashed_runs(
        np.fromiter(map(_code, TOKEN.findall(text.lower())), np.uint64), range(5, 8)
    )


def frame_grams(text: str) -> list[Grams]:
    """Runs of one to four tokens with the subject masked, as in "; however , _ed"."""
    return _hashed_runs(np.fromiter(map(_frame_code, TOKEN.findall(text)), np.uint64), range(8, 12))


def all_grams(text: str) -> Grams:
    return np.concatenate([*character_grams(text), *word_grams(text), *frame_grams(text)])


def buckets(grams: Grams) -> Grams:
    """Each n-gram's place in a table of `BUCKETS` entries."""
    return grams >> np.uint32(12)


def frame(token: str) -> str:
    """A function word or punctuation as it is. Of any other word, only its case and ending."""
    if token.lower() in FUNCTION_WORDS or not token[0].isalnum():
        return token
    if token[0].isdigit():
        return "0"
    ending = _ENDING.search(token)
    case = "_" if token[0].islower() else "XX" if token.isupper() else "X"
    return case + (ending[0] if ending else "")


@functools.lru_cache(maxsize=2**16)
def _code(token: str) -> int:
    return zlib.crc32(token.encode("utf-8", "replace"))


@functools.lru_cache(maxsize=2**16)
def _frame_code(token: str) -> int:
    return _code(frame(token))


def _hashed_runs(codes: NDArray[np.uint64], kinds: range) -> list[Grams]:
    """For each length in turn, the hash of the run of codes that starts at each place."""
    found, rolling = [], (codes + np.uint64(kinds.start << 40)) * _MIX
    for length, kind in enumerate(kinds, 1):
        rolling ^= rolling >> np.uint64(29)
        hashes = ((rolling * _MIX) >> np.uint64(36)).astype(np.uint32)
        found.append(hashes * np.uint32(KINDS) + np.uint32(kind))
        rolling = rolling[:-1] * _STEP + codes[length:]
    return found
