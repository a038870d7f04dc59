"""The statistics of ordinary writing that ship beside the adapters: word lists and rarities."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from penname.style.crowd import Crowd
from penname.style.grams import all_grams
from penname.text.atomic import replacing
from penname.text.passages import plain_form
from penname.text.rows import files_under, read_records
from penname.text.words import WORD, bare, opens_sentence

_PASSAGE = 500
_LEAST_TEXTS = 4


def train_statistics(corpora: Iterable[Path], out: Path) -> None:
    """Count the `text`, `original` and `paraphrase` of the `train` rows, and save in `out`."""
    human: set[str] = set()
    reworded: set[str] = set()
    for record in (r for path in corpora for file in files_under(path) for r in read_records(file)):
        if record.get("split") == "train":
            is_human = record.get("source_kind") != "machine"
            (human if is_human else reworded).add(record.get("text") or record.get("original", ""))
            reworded.add(record.get("paraphrase", ""))
    out.mkdir(parents=True, exist_ok=True)
    with replacing(out / "common_words.txt") as scratch:
        lines = ["# penname common words, format 1", *common_words(human | reworded)]
        scratch.write_text("\n".join(lines) + "\n", "utf-8")
    Crowd.count(map(all_grams, _one_passage_each(sorted(human)))).save(out)


def common_words(texts: Iterable[str]) -> list[str]:
    """Words found in lower case in several texts, and less often capitalised mid-sentence."""
    lower: Counter[str] = Counter()
    capitalised: Counter[str] = Counter()
    for text in texts:
        inner = {m[0] for m in WORD.finditer(text) if not opens_sentence(text, m.start())}
        lower.update({bare(word) for word in inner if word.islower()})
        capitalised.update({bare(word) for word in inner if word.istitle()})
    words = {w for w, count in lower.items() if count >= max(_LEAST_TEXTS, 1.5 * capitalised[w])}
    return sorted(words | {"i"})


def _one_passage_each(texts: list[str]) -> Iterator[str]:
    rng = random.Random(0)
    for text in map(plain_form, texts):
        start = rng.randint(0, max(0, len(text) - _PASSAGE))
        yield text[start : start + _PASSAGE]
