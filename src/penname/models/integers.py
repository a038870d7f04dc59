"""Linear layers in 8-bit integers, for x86 processors that cannot multiply in bfloat16."""

import warnings

import torch
from torch import nn

# Inputs get seven bits: with eight, AVX2's sums overflow and give garbage with no error.
_STEPS, _ZERO = 63, 64


class IntegerLinear(nn.Module):
    """`seen` are rows of typical input.

    A few input columns are far larger than the rest, and would leave those no precision. So each is
    centred, and shares its size with its weights (SmoothQuant, Xiao et al. 2023).
    """

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None, seen: torch.Tensor) -> None:
        super().__init__()
        centre = seen.median(0).values
        spread = (seen - centre).square().mean(0).sqrt()
        typical = weight[:: 1 + len(weight) // 1024].square().mean(0).sqrt()
        self.scale = ((typical + 1e-6) / (spread + spread.mean() / 2 + 1e-6)).sqrt()
        self.offset = -centre * self.scale
        self.shift = nn.functional.linear(centre, weight, bias)
        smooth = weight / self.scale
        steps = torch.maximum(smooth.amax(1), -smooth.amin(1)).clamp(min=1e-9) / 127
        whole = smooth.div_(steps[:, None]).round_().to(torch.int8).contiguous()
        zeros = torch.zeros(len(whole), dtype=torch.long)
        with warnings.catch_warnings(action="ignore"):
            packable = torch._make_per_channel_quantized_tensor(whole, steps.double(), zeros, 0)
            self.packed = torch.ops.quantized.linear_prepack(packable, None)

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        states = torch.addcmul(self.offset, states, self.scale)
        # Each row has its own range, so that no row's result depends on the others.
        ranges = states.abs().amax(-1, keepdim=True).add_(1e-9)
        result = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(
            states.div_(ranges), 1 / _STEPS, _ZERO, self.packed
        )
        return torch.addcmul(self.shift, result, ranges, out=result)
