"""Rows as the verbs want them: by author, by id or by group."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from penname.errors import InputError
from penname.text.limits import EMPTY
from penname.text.rows import Row, files_under, rows_of


def read_corpus(path: str | Path) -> list[Row]:
    """A corpus, whole or not at all. In a folder, each sub-folder names an author."""
    rows = []
    for file in files_under(Path(path)):
        *folders, _ = file.relative_to(path).parts or [""]
        for row in rows_of(file):
            if row.error and row.error != EMPTY:
                raise InputError(f"{row.id}: {row.error}")
            if not row.error:
                rows.append(replace(row, author=row.author or next(iter(folders), None)))
    if not rows:
        raise InputError(f"{path} holds no text.")
    return rows


def read_authors(path: str | Path) -> dict[str, list[str]]:
    """Each author's texts. A text file that is in no sub-folder names its own author."""
    authors = defaultdict(list)
    for row in read_corpus(path):
        if not row.author and not row.is_file:
            raise InputError(f"The row {row.id} of {path} has no 'author'.")
        authors[row.author or Path(str(row.id)).stem].append(row.text)
    return authors


def by_id(rows: Iterable[Row]) -> dict[str | int, str]:
    texts: dict[str | int, str] = {}
    for row in rows:
        if texts.setdefault(row.id, row.text) != row.text:
            raise InputError(f"Two different texts have the id {row.id!r}. Give each its own.")
    return texts


def grouped(rows: Iterable[Row]) -> dict[Row, list[str]]:
    """A row for each group, named after it, with the group's texts. One bad row fails its group."""
    groups = defaultdict(list)
    for row in rows:
        groups[row if row.group is None else row.group].append(row)
    return {
        Row(
            key.id if isinstance(key, Row) else key,
            error=next((row.error for row in members if row.error), None),
        ): [row.text for row in members]
        for key, members in groups.items()
    }
