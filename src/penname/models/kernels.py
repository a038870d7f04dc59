"""Faster linear layers for the CPU, used only where they are seen to give the right answer."""

import functools

import torch
from torch import nn
from transformers.pytorch_utils import Conv1D

from penname.models.hardware import has_fast_bfloat16

_TOLERANCE = {torch.float32: 1e-4, torch.bfloat16: 2e-2}


class PackedLinear(nn.Module):
    """A linear layer whose weights are laid out for oneDNN once, not at every call."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None, dtype: torch.dtype) -> None:
        super().__init__()
        self.precision = dtype
        self.packed = torch.ops.mkldnn._reorder_linear_weight(weight.to(dtype).contiguous(), 64)
        self.shift = None if bias is None else bias.detach().to(dtype, copy=True)

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        result: torch.Tensor = torch.ops.mkldnn._linear_pointwise(
            states.to(self.precision), self.packed, self.shift, "none", [], ""
        )
        return result.float()


def speed_up(model: nn.Module, device: torch.device, *, exact: bool) -> None:
    """Move the model to the device. Unless `exact`, a CPU that can multiplies in bfloat16."""
    model.to(device)
    reduced = not exact and has_fast_bfloat16(device)
    dtype = torch.bfloat16 if reduced else torch.float32
    if device.type != "cpu" or not _kernel_is_sound(dtype):
        return
    for parent in list(model.modules()):
        # T5 reads the `weight` of its own feed-forward layers.
        if hasattr(parent, "wo"):
            continue
        for name, layer in list(parent.named_children()):
            if isinstance(layer, nn.Linear | Conv1D):
                weight = layer.weight.T if isinstance(layer, Conv1D) else layer.weight
                setattr(parent, name, PackedLinear(weight, layer.bias, dtype))
    # What is left still lies in the model's mapped file, and would keep all of that in memory.
    for weight in (*model.parameters(), *model.buffers()):
        weight.data = weight.data.clone()


@functools.cache
def _kernel_is_sound(dtype: torch.dtype) -> bool:
    """Fast kernels can give garbage with no error on some processors, so try this one."""
    generator = torch.Generator().manual_seed(0)
    states, weight = (torch.randn(rows, 768, generator=generator) for rows in (16, 256))
    plain = nn.functional.linear(states, weight, weight[:, 0])
    try:
        fast = PackedLinear(weight, weight[:, 0], dtype)(states)
    except (AttributeError, RuntimeError):
        return False
    return bool((fast - plain).norm() < _TOLERANCE[dtype] * plain.norm())
