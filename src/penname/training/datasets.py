"""A benchmark of paraphrases from any corpus, as versioned Parquet with a card."""

import functools
import json
import random
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pyarrow
from pyarrow import parquet

from penname import defaults
from penname.errors import InputError
from penname.models.choice import generator_for
from penname.models.encoder import load_sentence_encoder
from penname.models.generator import Generator, Seq2Seq
from penname.models.prompts import PARAPHRASE, REPLY, Prompt
from penname.models.strategies import Sampling
from penname.resuming import resumable
from penname.style.interface import unit_rows
from penname.text.atomic import replacing, write_whole
from penname.text.formats.tables import DATASET_FORMAT
from penname.training.layouts import read_posts
from penname.training.selection import Selection
from penname.training.synthetic import reworded

Record = dict[str, Any]
_SPLITS = ("train", "valid", "test")


@dataclass(frozen=True)
class Paraphrasing:
    """With `machine`, a model first replies to each text, and the reply is paraphrased."""

    models: Sequence[str] = (defaults.REWRITER,)
    machine: bool = False
    least_similarity: float = 0.7
    temperature: float = 0.7
    top_p: float = 0.9
    meaning: str = defaults.SENTENCES
    allow_remote: bool = False
    seed: int = 0
    device: str = "auto"

    def worker(self) -> Callable[[Any], list[Record]]:
        """From a model and some texts to pairs. One that failed or drifted has no paraphrase."""
        encode = load_sentence_encoder(self.meaning, self.device).encode

        def paraphrases(item: Any) -> list[Record]:
            model, texts = item
            pairs: list[Record] = []
            for text, new in zip(texts, self.outputs(model, texts, PARAPHRASE), strict=True):
                similarity = float(unit_rows(encode([text, new])).prod(0).sum()) if new else 0.0
                is_kept = new and similarity >= self.least_similarity
                pairs.append({"paraphrase": new if is_kept else None, "similarity": similarity})
            return pairs

        return paraphrases

    def replier(self) -> Callable[[Any], list[str | None]]:
        return lambda item: self.outputs(item[0], item[1], REPLY)

    def outputs(self, model: str, texts: Sequence[str], prompt: Prompt) -> list[str | None]:
        generator: Generator = generator_for(
            model, self.device, prompt, allow_remote=self.allow_remote
        )
        # From the texts, so that a resumed or shared-out run gives the same rows.
        seed = zlib.crc32(json.dumps([self.seed, texts]).encode())
        sampling = Sampling(1, self.temperature, self.top_p, seed)
        if not isinstance(generator, Seq2Seq):
            return [output for (output,) in generator.generate(texts, sampling)]
        if prompt is REPLY:
            raise InputError(f"'{model}' cannot write replies. Name a model that chats.")
        return [*reworded(texts, generator, seed, sampling)]


def build_dataset(
    corpus: Path, out: Path, selection: Selection, how: Paraphrasing, workers: int | None = None
) -> list[Record]:
    if is_built(out):
        raise InputError(f"{out} already holds a dataset. Choose another folder.")
    texts = selection.chosen(read_posts(corpus))
    splits, rng = selection.splits(texts, how.device), random.Random(how.seed)
    out.mkdir(parents=True, exist_ok=True)
    run = functools.partial(resumable, journal=out / ".journal", workers=workers)
    written: list[tuple[str, str | None, str]] = [
        (a, None, t) for a in sorted(splits) for t in texts[a]
    ]
    if how.machine:
        # Each text gets its own draw of a model to reply to it.
        asked = {(a, t): rng.choice(how.models) for a, _, t in written}
        replies = run(
            how.replier, [(m, [t]) for (_, t), m in asked.items()], settings=[asdict(how), "reply"]
        )
        written = [(a, m, r) for ((a, _), m), (r,) in zip(asked.items(), replies, strict=True) if r]
    groups = [(m, written[i : i + 10]) for m in how.models for i in range(0, len(written), 10)]
    items = [(model, [text for *_, text in some]) for model, some in groups]
    rows = [
        {"original": text, **pair, "paraphraser": _name(model), "author": author}
        | {"generator": writer and _name(writer), "source_kind": "machine" if writer else "human"}
        | {"split": splits[author]}
        for (model, some), pairs in zip(
            groups, run(how.worker, items, settings=asdict(how)), strict=True
        )
        for (author, writer, text), pair in zip(some, pairs, strict=True)
    ]
    if not (kept := [row for row in rows if row["paraphrase"]]):
        raise InputError(
            "No paraphrase was whole and near enough to its original. Try another model."
        )
    settings = asdict(selection) | asdict(how) | {"models": [*map(_name, how.models)]}
    write_whole(out / "README.md", _card(kept, len(rows), settings).encode())
    save_pairs(kept, out / "pairs")
    (out / ".journal").unlink()
    return kept


def is_built(folder: Path) -> bool:
    return (folder / "pairs").exists() and not (folder / ".journal").exists()


def save_pairs(rows: list[Record], folder: Path) -> None:
    table = pyarrow.Table.from_pylist(rows, metadata={"penname_format": str(DATASET_FORMAT)})
    folder.mkdir(parents=True, exist_ok=True)
    # Parts keep each file far under the limit on an input's size.
    for part, start in enumerate(range(0, len(rows), 50_000)):
        with replacing(folder / f"pairs.{part}.parquet") as scratch:
            parquet.write_table(table.slice(start, 50_000), scratch)


def counts(rows: Sequence[Record]) -> dict[str, tuple[int, int]]:
    """The pairs and the authors of each split."""
    by_split = {split: [row for row in rows if row.get("split") == split] for split in _SPLITS}
    return {
        s: (len(some), len({r.get("author") for r in some} - {None}))
        for s, some in by_split.items()
    }


def _name(model: str) -> str:
    return model.rpartition("#")[2].partition("@")[0].rstrip("/").rpartition("/")[2]


def _card(rows: Sequence[Record], tried: int, settings: Mapping[str, Any]) -> str:
    similarity = sum(row["similarity"] for row in rows) / len(rows)
    lines = [
        "# Paraphrase pairs\n",
        f"Format {DATASET_FORMAT}. The paraphrases are model-written, and the originals keep their "
        f"corpus's terms. Of {tried} paraphrases, {len(rows)} were whole and near enough to keep; "
        f"their mean similarity is {similarity:.2f}.\n",
        "| split | pairs | authors |\n| --- | --- | --- |",
        *(f"| {split} | {pairs} | {authors} |" for split, (pairs, authors) in counts(rows).items()),
        f"\n```json\n{json.dumps(settings, indent=2)}\n```\n",
    ]
    return "\n".join(lines)
