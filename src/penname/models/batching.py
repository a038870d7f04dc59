"""Putting token sequences of like length together."""

from collections.abc import Sequence

import torch
from torch.nn.utils.rnn import pad_sequence


def by_length(lengths: Sequence[int], tokens: int) -> list[list[int]]:
    """Indices in groups that each hold at most so many tokens once padded."""
    groups: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not groups or (len(groups[-1]) + 1) * lengths[index] > tokens:
            groups.append([])
        groups[-1].append(index)
    return groups


def padded(rows: Sequence[Sequence[int]], filler: int) -> tuple[torch.Tensor, torch.Tensor]:
    """The rows filled out on the right, and the mask of their real tokens."""
    ids = pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=filler)
    mask = torch.arange(ids.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]
    return ids, mask.long()
