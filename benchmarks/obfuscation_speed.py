"""Time the default method against uid-paraphrase written plainly on transformers.

    python benchmarks/obfuscation_speed.py TEXT_FILE [--words 500 5000]

Each side runs in a process of its own, on the same rewriter. Loading is not timed, and the plain
side runs only at the first size.
"""

import argparse
import time
from pathlib import Path

import torch
from common import apart
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM

import penname
from penname import defaults
from penname.models.loading import load
from penname.text.sentences import sentences


def ours():
    return penname.obfuscate


def plain():
    """transformers has no diverse beam search, so ten plain beams, as costly, stand in."""
    rewriter, tokenizer = load(AutoModelForSeq2SeqLM, defaults.REWRITER)
    gpt2, words = load(AutoModelForCausalLM, defaults.SCORER)

    def variance(text):
        ids = torch.tensor([words.eos_token_id, *words(text).input_ids[:1023]])
        logits = gpt2(ids[None]).logits[0, :-1]
        return torch.nn.functional.cross_entropy(logits, ids[1:], reduction="none").var()

    def paraphrases(sentence):
        batch = tokenizer(sentence, return_tensors="pt")
        most = 3 * batch.input_ids.shape[1] // 2 + 12
        drawn = rewriter.generate(
            **batch, num_beams=10, num_return_sequences=10, max_new_tokens=most
        )
        return tokenizer.batch_decode(drawn, skip_special_tokens=True)

    def run(text):
        options = [paraphrases(span.of(text)) for span in sentences(text)]
        articles, own = map(" ".join, zip(*options, strict=True)), variance(text)
        return max(articles, key=lambda article: abs(variance(article) - own))

    return run


def seconds(side, text):
    run = side()
    run("This sentence only loads the models.")
    started = time.perf_counter()
    run(text)
    return time.perf_counter() - started


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("text", type=Path)
    parser.add_argument("--words", type=int, nargs="+", default=[500, 5000])
    arguments = parser.parse_args()
    words = arguments.text.read_text("utf-8").split()
    for side, size in [(plain, arguments.words[0]), *((ours, size) for size in arguments.words)]:
        took, peak = apart(seconds, side, " ".join(words[:size]))
        print(
            f"{side.__name__:5} {len(words[:size]):6} words {took:7.1f} s {peak:.2f} GB", flush=True
        )
