"""Faster linear layers for the CPU, used only where they are seen to give the right answer."""

import functools
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import nn
from transformers.activations import GELUActivation, NewGELUActivation
from transformers.pytorch_utils import Conv1D

from penname.models.hardware import has_fast_bfloat16, has_fast_integers
from penname.models.integers import IntegerLinear

_TOLERANCE = {torch.float32: 1e-4, torch.bfloat16: 2e-2}
# How far a whole model's output in integers may stray, as a share of that output's spread.
_INTEGER_TOLERANCE = 0.2
_FEWEST_WEIGHTS = 2**17
_FEWEST_TOKENS = 10_000
# A feed-forward layer and the activation after it, as BERT, BART, GPT-2 and DistilBERT name them.
_ACTIVATED = {
    "dense": "intermediate_act_fn",
    "fc1": "activation_fn",
    "c_fc": "act",
    "lin1": "activation",
}
_GELUS = {GELUActivation: "none", NewGELUActivation: "tanh"}
_TRIAL = (
    "Last Tuesday we drove to the coast, but it rained all day (again!) and nobody wanted to swim. "
    "The report says that prices rose by 12% in 2004. i dunno, maybe we'll try later..."
)

# Runs the model on a text.
Trial = Callable[[str], torch.Tensor]


class PackedLinear(nn.Module):
    """A linear layer whose weights are laid out for oneDNN once, not at every call.

    With a kind of `gelu` it applies that too, and leaves its result unwidened for the next layer.
    """

    def __init__(
        self,
        weight: torch.Tensor,
        bias: torch.Tensor | None,
        dtype: torch.dtype,
        gelu: str | None = None,
    ) -> None:
        super().__init__()
        self.precision, self.gelu = dtype, gelu
        self.packed = torch.ops.mkldnn._reorder_linear_weight(weight.to(dtype).contiguous(), 64)
        self.shift = None if bias is None else bias.detach().to(dtype, copy=True)

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        activation = "gelu" if self.gelu else "none"
        result: torch.Tensor = torch.ops.mkldnn._linear_pointwise(
            states.to(self.precision), self.packed, self.shift, activation, [], self.gelu or ""
        )
        return result if self.gelu else result.float()


def linear_layer(weight: torch.Tensor, like: nn.Module) -> Callable[[torch.Tensor], torch.Tensor]:
    """Multiplication by a weight that is made on the fly, as precisely as `like` does it."""
    dtype = like.precision if isinstance(like, PackedLinear) else torch.float32
    if weight.device.type == "cpu" and _kernel_is_sound(dtype):
        return PackedLinear(weight, None, dtype)
    return lambda states: nn.functional.linear(states, weight)


def speed_up(
    model: nn.Module, device: torch.device, *, exact: bool, trial: Trial | None = None
) -> None:
    """Move the model to the device. Unless `exact`, a CPU multiplies in bfloat16 if it can.

    One that cannot uses integers instead, if the `trial` comes out as it does in float32.
    """
    model.to(device)
    if device.type != "cpu":
        return
    # oneDNN and torch keep a kernel for each shape of input, half a megabyte each.
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache, "384")
    dtype = torch.bfloat16 if not exact and has_fast_bfloat16(device) else torch.float32
    if trial and not exact and dtype == torch.float32 and has_fast_integers(device):
        _use_integers(model, trial)
    for parent, name, layer in _linear_layers(model) if _kernel_is_sound(dtype) else ():
        if gelu := _GELUS.get(type(getattr(parent, _ACTIVATED.get(name, ""), None))):
            setattr(parent, _ACTIVATED[name], nn.Identity())
        setattr(parent, name, PackedLinear(_weight(layer), layer.bias, dtype, gelu))
    if not exact and _kernel_is_sound(dtype):
        _halve_embeddings(model)
    # What is left still lies in the model's mapped file, and would keep all of that in memory.
    for weight in (*model.parameters(), *model.buffers()):
        weight.data = weight.data.clone()


def _halve_embeddings(model: nn.Module) -> None:
    """They are up to half of a model's memory. No linear layer shares them any longer."""
    for table in model.modules():
        if isinstance(table, nn.Embedding) and table.num_embeddings >= _FEWEST_TOKENS:
            table.weight.data = table.weight.data.half()
            table.register_forward_hook(lambda _, __, rows: rows.float())


@torch.no_grad()
def _use_integers(model: nn.Module, trial: Trial) -> None:
    large = [found for found in _linear_layers(model) if found[2].weight.numel() >= _FEWEST_WEIGHTS]
    seen = defaultdict(list)
    hooks = [
        layer.register_forward_pre_hook(
            lambda own, given: seen[own].append(given[0].flatten(0, -2))
        )
        for *_, layer in large
    ]
    plain = trial(_TRIAL)
    for hook in hooks:
        hook.remove()
    try:
        for parent, name, layer in (found for found in large if sum(map(len, seen[found[2]])) > 1):
            setattr(parent, name, IntegerLinear(_weight(layer), layer.bias, torch.cat(seen[layer])))
        # Logits mean the same whatever is added to a whole row.
        plain, fast = (rows - rows.mean(-1, keepdim=True) for rows in (plain, trial(_TRIAL)))
        is_sound = bool((fast - plain).norm() < _INTEGER_TOLERANCE * plain.norm())
    except AttributeError, RuntimeError:
        is_sound = False
    for parent, name, layer in () if is_sound else large:
        setattr(parent, name, layer)


def _linear_layers(model: nn.Module) -> Iterator[tuple[nn.Module, str, Any]]:
    # T5 reads the `weight` of its own feed-forward layers.
    for parent in [parent for parent in model.modules() if not hasattr(parent, "wo")]:
        for name, layer in list(parent.named_children()):
            if isinstance(layer, nn.Linear | Conv1D):
                yield parent, name, layer


def _weight(layer: Any) -> torch.Tensor:
    weight: torch.Tensor = layer.weight.T if isinstance(layer, Conv1D) else layer.weight
    return weight


@functools.cache
def _kernel_is_sound(dtype: torch.dtype) -> bool:
    """Fast kernels can give garbage with no error on some processors, so try this one."""
    generator = torch.Generator().manual_seed(0)
    states, weight = (torch.randn(rows, 768, generator=generator) for rows in (16, 256))
    plain = nn.functional.linear(states, weight, weight[:, 0])
    try:
        for gelu in (None, *_GELUS.values()):
            due = nn.functional.gelu(plain, approximate=gelu) if gelu else plain
            fast = PackedLinear(weight, weight[:, 0], dtype, gelu)(states)
            if not (fast - due).norm() < _TOLERANCE[dtype] * due.norm():
                return False
    except AttributeError, RuntimeError:
        return False
    return True
