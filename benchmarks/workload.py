"""The texts that speed is measured on, all drawn from one file of pairs."""

import functools
import itertools
from pathlib import Path

from common import grouped

from penname.text.rows import read_records


class Workload:
    """Rows have `author`, `original` and `paraphrase`. Too few of them are used over again."""

    def __init__(self, path=None):
        self.pairs = read_records(path) if path else _from_examples()

    def texts(self, count, side="original", skip=0):
        return [pair[side] for pair in itertools.islice(self._endless(), skip, skip + count)]

    def text(self, words, side="original", skip=0):
        """Paragraphs, the last of them cut to length."""
        paragraphs = []
        for pair in itertools.islice(self._endless(), skip, None):
            paragraphs.append(" ".join(taken := pair[side].split()[:words]))
            if not (words := words - len(taken)):
                return "\n\n".join(paragraphs)
        return ""

    @functools.cached_property
    def authors(self):
        return grouped(self.pairs, "author", "original")

    def _endless(self):
        return itertools.cycle(self.pairs)


def _from_examples():
    """Enough to time the verbs. With no real paraphrases, a figure for quality means nothing."""
    return [
        {"author": file.stem, "original": paragraph, "paraphrase": paragraph}
        for file in sorted((Path(__file__).parents[1] / "examples" / "authors").iterdir())
        for paragraph in file.read_text("utf-8").strip().split("\n\n")
    ]
