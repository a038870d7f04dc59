"""More pairs for the inverter: people's texts, with the rewriter's wording as the paraphrase."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from penname import defaults
from penname.inversion.inverting import WINDOW
from penname.models.generator import Generator, load_generator
from penname.models.strategies import Sampling
from penname.text.atomic import replacing
from penname.text.corpora import read_corpus
from penname.text.passages import plain_form
from penname.text.sentences import sentences, windows

_TEMPERATURE, _TOP_P = 0.9, 0.9


def write_synthetic_pairs(
    corpus: Path,
    count: int,
    out: Path,
    device: str = "auto",
    model: str = defaults.REWRITER,
    seed: int = 0,
) -> None:
    """From the corpus's `train` rows, a few by each author so that targeting can use them."""
    rows = [row for row in read_corpus(corpus) if row.split in (None, "train")]
    by_author: dict[str | None, list[str]] = {}
    for row in rows:
        by_author.setdefault(row.author, []).append(plain_form(row.text))
    each = -(-count // len(by_author))
    chosen = [(author, text) for author, texts in by_author.items() for text in texts[-each:]][
        :count
    ]
    wordings = reworded([text for _, text in chosen], load_generator(model, device), seed)
    with replacing(out) as scratch, scratch.open("w", encoding="utf-8") as file:
        for (author, text), wording in zip(chosen, wordings, strict=True):
            pair = {"original": text, "paraphrase": wording, "paraphraser": defaults.REWRITER}
            print(json.dumps(pair | {"author": author, "split": "train"}), file=file)


def reworded(
    texts: Sequence[str], rewriter: Generator, seed: int, sampling: Sampling | None = None
) -> Iterator[str]:
    """One draw for each text, a sentence or two at a time. Those of like length go together."""
    parts = [[span.of(text) for span in windows(sentences(text), WINDOW)] for text in texts]
    ordered = sorted({s for part in parts for s in part}, key=lambda s: (len(s), s))
    outputs = rewriter.generate(ordered, sampling or Sampling(1, _TEMPERATURE, _TOP_P, seed))
    wordings = {old: new or old for old, (new,) in zip(ordered, outputs, strict=True)}
    return (" ".join(map(wordings.__getitem__, part)) for part in parts)
