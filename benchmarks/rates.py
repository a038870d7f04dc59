"""How near each model runs to this machine's own rate of matrix multiplication.

    python benchmarks/rates.py [--pairs FILE]

A model's rate is the arithmetic of its linear layers, over the time of the whole call.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

import torch
from torch.nn.modules.module import register_module_forward_hook
from workload import Workload

import penname
from penname import defaults
from penname.models.encoder import load_sentence_encoder
from penname.models.entailment import load_entailment
from penname.models.hardware import has_fast_bfloat16
from penname.models.integers import IntegerLinear
from penname.models.kernels import PackedLinear


def counted(work):
    """The seconds that the work takes when warm, and its operations in each precision."""
    operations = Counter()

    def count(layer, given, result):
        if isinstance(layer, IntegerLinear | PackedLinear | torch.nn.Linear):
            is_plain = getattr(layer, "precision", torch.float32) == torch.float32
            is_plain &= not isinstance(layer, IntegerLinear)
            operations["float32" if is_plain else "reduced"] += (
                2 * result.numel() * given[0].shape[-1]
            )

    work()
    with register_module_forward_hook(count):
        work()
    started = time.perf_counter()
    work()
    return time.perf_counter() - started, operations


def peak_rates():
    """In operations a second, for a product the size of a feed-forward layer's."""
    states, weight = torch.randn(512, 768), torch.randn(3072, 768)
    reduced = IntegerLinear(weight, None, states)
    if has_fast_bfloat16(torch.device("cpu")):
        reduced = PackedLinear(weight, None, torch.bfloat16)
    layers = {"float32": PackedLinear(weight, None, torch.float32), "reduced": reduced}
    timings = {
        name: [counted(lambda layer=layer: layer(states))[0] for _ in range(10)]
        for name, layer in layers.items()
    }
    return {name: 2 * 512 * weight.numel() / min(seconds) for name, seconds in timings.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--pairs", type=Path)
    work, rates = Workload(parser.parse_args().pairs), peak_rates()
    print({name: f"{rate / 1e9:.0f} G/s" for name, rate in rates.items()})
    post, essay = work.text(75, "paraphrase"), work.text(400)
    short = [work.text(15, skip=number) for number in range(100)]
    kernels = {
        "100 inversions": lambda: penname.invert(post, entailment=None),
        "GPT-2, exact": lambda: penname.uid(essay),
        "Fast-DetectGPT": lambda: penname.detect(essay, method="fast-detectgpt"),
        "the tagger": lambda: penname.detect(essay, method="classifier"),
        "entailment": lambda: load_entailment(defaults.ENTAILMENT, "auto").follows(
            [(text, text) for text in short[:20]]
        ),
        "sentence vectors": lambda: load_sentence_encoder(defaults.SENTENCES, "auto").encode(short),
    }
    for name, kernel in kernels.items():
        seconds, operations = counted(kernel)
        least = sum(count / rates[precision] for precision, count in operations.items())
        print(
            f"{name:18}{operations.total() / seconds / 1e9:5.0f} G/s, {least / seconds:.0%} of peak"
        )
