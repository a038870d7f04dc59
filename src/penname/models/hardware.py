"""Where models run, and in what precision."""

import torch

from penname.errors import ModelError


def pick_device(name: str = "auto") -> torch.device:
    """The device asked for. "auto" is the first there is of CUDA, MPS and the CPU."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.mps.is_available(), "cpu": True}
    usable = [kind for kind, is_present in present.items() if is_present]
    kind, _, index = name.partition(":")
    if name == "auto":
        return torch.device(usable[0])
    if kind not in usable or index not in ("", *map(str, range(torch.cuda.device_count()))):
        raise ModelError(f"There is no device '{name}' here. Choose from: {', '.join(usable)}.")
    return torch.device(name)


def has_fast_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies in bfloat16 itself. Emulation is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())


def batch_scale(device: torch.device) -> int:
    """Batches are sized for a CPU's caches and a laptop's memory. On those a GPU would idle."""
    return 8 if device.type == "cuda" else 1


def has_fast_integers(device: torch.device) -> bool:
    return device.type == "cpu" and torch.backends.quantized.engine in ("x86", "fbgemm")
