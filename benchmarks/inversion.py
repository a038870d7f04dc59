"""Time 100 inversions against transformers' `generate`, on the same weights and settings.

    python benchmarks/inversion.py [TEXT_FILE] [--repeats N]

Each side runs in a process of its own, so that its peak memory is its own. Loading is not timed.
"""

import argparse
import statistics
import time
from pathlib import Path

import torch
from common import apart
from transformers import AutoModelForSeq2SeqLM

import penname
from penname import defaults
from penname.inversion.inverting import TEMPERATURE, TOP_P, WINDOW
from penname.models.generator import Seq2Seq
from penname.models.loading import load
from penname.text.document import Document
from penname.text.passages import passages


def ours(exact):
    model = Seq2Seq(
        *load(AutoModelForSeq2SeqLM, defaults.INVERTER), torch.device("cpu"), exact=exact
    )
    return lambda text, n: penname.invert(text, n, model=model, entailment=None)


def plain_generate(_):
    model, tokenizer = load(AutoModelForSeq2SeqLM, defaults.INVERTER)

    def run(text, n):
        # The same windows as ours. One call for each wastes nothing on padding.
        for passage in passages(Document.plain(text), WINDOW):
            batch = tokenizer(passage.text, return_tensors="pt")
            output = model.generate(
                **batch,
                do_sample=True,
                num_beams=1,
                num_return_sequences=n,
                temperature=TEMPERATURE,
                top_p=TOP_P,
                top_k=0,
                no_repeat_ngram_size=0,
                early_stopping=False,
                max_new_tokens=3 * batch.input_ids.shape[1] // 2 + 12,
            )
            tokenizer.batch_decode(output, skip_special_tokens=True)

    return run


def measure(side, option, text, repeats):
    run = side(option)
    run(text, 1)
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        run(text, 100)
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    sample = Path(__file__).parents[1] / "examples" / "paraphrase.txt"
    parser.add_argument("text", nargs="?", type=Path, default=sample)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    text = arguments.text.read_text("utf-8")
    sides = {
        "transformers generate": (plain_generate, None),
        "penname, float32": (ours, True),
        "penname, default": (ours, False),
    }
    print(f"{len(text.split())} words, {torch.get_num_threads()} threads")
    baseline = None
    for name, side in sides.items():
        seconds, peak = apart(measure, *side, text, arguments.repeats)
        baseline = baseline or seconds
        print(f"{name:22} {seconds:7.2f} s {baseline / seconds:6.1f} times {peak:5.2f} GB at peak")


if __name__ == "__main__":
    main()
