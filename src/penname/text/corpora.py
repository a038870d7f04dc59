"""Rows as the verbs want them: by author, by id or by group."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from penname.errors import InputError
from penname.progress import notice
from penname.text.formats.tables import Columns
from penname.text.limits import EMPTY
from penname.text.rows import USUAL, Row, files_under, rows_of


def corpus_rows(path: str | Path, columns: Columns = USUAL) -> Iterator[Row]:
    """Every row that is not empty, faulty ones included."""
    for file in files_under(Path(path)):
        yield from signed(rows_of(file, columns), file.relative_to(path))


def signed(rows: Iterable[Row], within: PurePath) -> Iterator[Row]:
    """In a corpus's folder, each sub-folder names an author."""
    folder = within.parts[0] if len(within.parts) > 1 else None
    return (replace(r, author=r.author or folder, data=b"") for r in rows if r.error != EMPTY)


def whole(rows: Iterable[Row], name: object) -> list[Row]:
    """All of a corpus or none: with a hole in someone's writing, the answer could be wrong."""
    rows = list(rows)
    if faulty := next((row for row in rows if row.error), None):
        raise InputError(f"{faulty.id}: {faulty.error}")
    if not rows:
        raise InputError(f"{name} holds no text.")
    return rows


def read_corpus(path: str | Path, columns: Columns = USUAL) -> list[Row]:
    return whole(corpus_rows(path, columns), path)


def read_whole(path: Path) -> str:
    return "\n\n".join(row.text for row in read_corpus(path))


def by_author(rows: Iterable[Row]) -> dict[str, list[str]]:
    """Each author's texts. A document that is in no sub-folder names its own author."""
    authors, spellings = defaultdict(list), dict[str, str]()
    for row in rows:
        if not row.author and not row.is_file:
            raise InputError(f"The row {row.id} has no 'author'. Name it with --author-column.")
        name = row.author or PurePath(str(row.id)).stem
        authors[spellings.setdefault(name.casefold(), name)].append(row.text)
    return authors


class OwnWriting:
    """Signed writing. A row with an author gets only that author's, and what nobody signed."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows, self.by_author = rows, defaultdict(list)
        for row in rows:
            self.by_author[(row.author or "").casefold()].append(row)

    def of(self, row: Row) -> list[str]:
        own = (
            self.by_author[row.author.casefold()] + self.by_author[""] if row.author else self.rows
        )
        return [sample.text for sample in own]


def by_id(rows: Iterable[Row]) -> dict[str | int, str]:
    """The rows that could be read."""
    texts: dict[str | int, str] = {}
    for row in rows:
        if not row.error and texts.setdefault(row.id, row.text) != row.text:
            raise InputError(f"Two different texts have the id {row.id!r}. Give each its own.")
    return texts


def readable_by_id(rows: Iterable[Row]) -> tuple[dict[str | int, str], int]:
    """Sources, and how many could not be read. A missing source accuses nobody, so work goes on."""
    rows = list(rows)
    if not (texts := by_id(rows)):
        whole(rows, "The corpus")
    unread = [row for row in rows if row.error]
    for row in unread:
        notice(f"The source {row.id!r} was not compared. {row.error}")
    return texts, len(unread)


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
