"""Paraphrased-token prediction (inversion paper, 4.1), with two more heads on the same encoder."""

import functools
import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel

from penname.errors import ModelError
from penname.models.adapters import adapter_folder, load_head, read_record
from penname.models.batching import padded
from penname.models.encoder import network_trial
from penname.models.hardware import pick_device
from penname.models.kernels import speed_up
from penname.models.loading import load
from penname.text.marks import without_marks
from penname.text.passages import plain_form
from penname.text.spans import Span

# The most tokens that the encoder reads at once, in training and in use.
WINDOW = 126
HUMAN, MACHINE, PARAPHRASED = range(3)
_MARGIN = 8
# In log odds: where precision and recall of changed tokens meet, on `valid` pairs.
_EVEN = -0.7
_HIDDEN = 128
_WINDOWS_AT_ONCE = 8
_MARKUP = re.compile(r"\*\*|^#+$")


def plain_words(text: str) -> tuple[list[Span], list[str]]:
    """Words and their places, with no trace of how the text was laid out or disguised."""
    found = [
        (Span(*match.span()), word)
        for match in re.finditer(r"\S+", text)
        if (word := _MARKUP.sub("", plain_form(without_marks(match[0]))))
    ]
    return [span for span, _ in found], [word for _, word in found]


def word_tokens(words: list[str], tokenizer: Any) -> tuple[list[int], NDArray[np.intp]]:
    """The tokens, and which word each belongs to."""
    encoded = tokenizer(
        " " + " ".join(words), add_special_tokens=False, return_offsets_mapping=True
    )
    ends = np.cumsum([len(word) + 1 for word in words])
    return encoded.input_ids, np.searchsorted(ends, [end for _, end in encoded.offset_mapping])


class TaggerNetwork(torch.nn.Module):
    """For each token: was it changed, which of the three origins, and which model family."""

    def __init__(self, backbone: Any, families: int) -> None:
        super().__init__()
        self.backbone = backbone
        self.head = torch.nn.Sequential(
            torch.nn.Linear(backbone.config.hidden_size, _HIDDEN),
            torch.nn.GELU(),
            torch.nn.Linear(_HIDDEN, 4 + families),
        )

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> Any:
        return self.head(self.backbone(input_ids=ids, attention_mask=mask)[0]).float()


@dataclass(frozen=True)
class Tags:
    """A row for each token. `machine` and `paraphrased` are log odds against a human writer.

    A token counts as `changed` above zero.
    """

    word: NDArray[np.intp]
    changed: NDArray[np.float32]
    machine: NDArray[np.float32]
    paraphrased: NDArray[np.float32]
    families: NDArray[np.float32]


class Tagger:
    def __init__(self, setting: str, device: str = "auto", *, exact: bool = False) -> None:
        folder = adapter_folder(setting)
        if not folder or (record := read_record(folder))["task"] != "detector":
            raise ModelError(f"'{setting}' is not a model made by `penname train detector`.")
        self.folder = folder
        self.families: list[str] = record["families"]
        backbone, self.tokenizer = load(AutoModel, setting)
        self.network = TaggerNetwork(backbone, len(self.families)).requires_grad_(False)
        load_head(self.network.head, folder)
        self.device = pick_device(device)
        speed_up(
            self.network,
            self.device,
            exact=exact,
            trial=network_trial(self.network, self.tokenizer),
        )

    @torch.inference_mode()
    def tag(self, words: list[str]) -> Tags:
        ids, owners = word_tokens(words, self.tokenizer)
        parts = 1 if len(ids) <= WINDOW else math.ceil(len(ids) / (WINDOW - 2 * _MARGIN))
        cuts = np.linspace(0, len(ids), parts + 1).astype(int)
        first, last = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        found = []
        for group in range(0, parts, _WINDOWS_AT_ONCE):
            kept = list(
                zip(cuts[group : group + _WINDOWS_AT_ONCE], cuts[group + 1 :], strict=False)
            )
            rows = [[first, *ids[max(0, a - _MARGIN) : b + _MARGIN], last] for a, b in kept]
            batch = (part.to(self.device) for part in padded(rows, self.tokenizer.pad_token_id))
            for (a, b), row in zip(kept, self.network(*batch).cpu().numpy(), strict=True):
                found.append(row[1 + min(a, _MARGIN) :][: b - a])
        logits = np.concatenate(found)
        odds = logits[:, 1:4] - logits[:, [1 + HUMAN]]
        return Tags(
            owners, logits[:, 0] - _EVEN, odds[:, MACHINE], odds[:, PARAPHRASED], logits[:, 4:]
        )


@functools.lru_cache(maxsize=1)
def load_tagger(setting: str, device: str = "auto") -> Tagger:
    return Tagger(setting, device)
