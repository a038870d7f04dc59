"""Signed texts from our corpora, Reddit MUD's files and TuringBench's."""

import gzip
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from penname.errors import InputError
from penname.text.corpora import signed, whole
from penname.text.files import parsing
from penname.text.formats import tables
from penname.text.formats.tables import Columns, json_record
from penname.text.rows import files_under, read_records, rows_of, suffix_of

# TuringBench calls a text a generation, and its author a label.
_NAMES = Columns(text=("text", "generation"), author=("author", "generator", "label"))


class Post(NamedTuple):
    author: str
    text: str
    topic: str = ""


def read_posts(corpus: Path) -> Iterator[Post]:
    for file in files_under(corpus):
        within = file.relative_to(corpus)
        if _is_mud(file):
            yield from _mud_posts(file)
        elif suffix_of(file) in tables.READERS:
            folder = within.parts[0] if within.parts[1:] else None
            yield from (_post(record, file, folder) for record in read_records(file, _NAMES))
        elif rows := list(signed(rows_of(file), within)):
            yield from (Post(row.author or file.stem, row.text) for row in whole(rows, file))


def _post(record: dict[str, Any], file: Path, folder: str | None) -> Post:
    text, author = (record.get(_NAMES.find(name, record) or "") for name in ("text", "author"))
    if not isinstance(text, str) or (author in (None, "") and not folder):
        raise InputError(f"Every row of {file} needs a 'text' and an 'author'.")
    topic = record.get("topic") or record.get("domain") or ""
    return Post(str(folder if author in (None, "") else author), text, str(topic))


def _opened(file: Path) -> IO[str]:
    return (
        gzip.open(file, "rt", encoding="utf-8")
        if file.suffix == ".gz"
        else file.open(encoding="utf-8")
    )


def _is_mud(file: Path) -> bool:
    try:
        with _opened(file) as lines:
            return "syms" in (json_record(lines.readline(2**26)) or {})
    except OSError, ValueError, EOFError:
        return False


def _mud_posts(file: Path) -> Iterator[Post]:
    """A line for each author. The file runs to many gigabytes, so it is streamed."""
    with parsing("Reddit MUD"), _opened(file) as lines:
        for number, line in enumerate(filter(str.strip, lines)):
            record = json_record(line) or {}
            author, texts = str(record.get("author_id", f"{file.name}:{number}")), record["syms"]
            topics = record.get("action_type", [""] * len(texts))
            yield from (Post(author, t, str(topic)) for t, topic in zip(texts, topics, strict=True))
