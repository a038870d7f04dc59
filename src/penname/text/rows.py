"""Inputs as rows of text, from files, folders, standard input and tables."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import Any

from penname.errors import InputError
from penname.progress import notice
from penname.text.files import gunzipped, read_bytes
from penname.text.formats import documents, tables
from penname.text.formats.tables import Columns
from penname.text.limits import fault_of

USUAL = Columns()


@dataclass(frozen=True, eq=False)
class Row:
    """One input. If it could not be read, `error` says why. A Word file keeps its `data`."""

    id: str | int
    text: str = ""
    author: str | None = None
    group: str | int | None = None
    split: str | None = None
    error: str | None = None
    is_file: bool = False
    data: bytes = field(default=b"", repr=False)


def read_rows(paths: Iterable[str | Path], columns: Columns = USUAL) -> Iterator[Row]:
    """Every row of the inputs, in order. `-` is standard input."""
    for path in map(Path, paths):
        for file in files_under(path):
            yield from rows_of(file, columns)


def read_records(path: Path, columns: Columns = USUAL) -> list[dict[str, Any]]:
    """The rows of a table, whole, with their keys in lower case."""
    try:
        kind = suffix_of(path) if suffix_of(path) in tables.READERS else ".jsonl"
        found = list(tables.records(kind, _unpacked(path, read_bytes(path)), columns))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    for place, record in found:
        if isinstance(record, str):
            raise InputError(f"{path}:{place}: {record}")
    return [record for _, record in found if not isinstance(record, str)]


def suffix_of(path: PurePath) -> str:
    return PurePath(path.name.lower().removesuffix(".gz")).suffix


def files_under(path: Path) -> list[Path]:
    """The path itself, or the documents and tables in a folder."""
    if not path.is_dir():
        return [path]
    return without_strays([file for file in sorted(path.rglob("*")) if not file.is_dir()], path)


def without_strays[File: PurePath](files: Sequence[File], folder: PurePath) -> list[File]:
    """Says how many hidden files, lock files, pictures and the like it passed over."""
    wanted = [
        file
        for file in files
        if suffix_of(file) in (*documents.READERS, *documents.UNREAD, *tables.READERS)
        and not any(p.startswith((".", "~$", "__MACOSX")) for p in file.relative_to(folder).parts)
    ]
    if not wanted:
        raise InputError(f"The folder {folder} has no documents or tables.")
    if others := len(files) - len(wanted):
        notice(f"Passed over {others} file(s) in {folder} that are not documents or tables.")
    return wanted


def rows_of(path: PurePath, columns: Columns = USUAL, data: bytes | None = None) -> list[Row]:
    """A file's rows, or one row that says why it has none. With `data`, the path only names it."""
    try:
        data = _unpacked(path, read_bytes(Path(path)) if data is None else data)
        return _rows(str(path), suffix_of(path), data, columns) or [
            Row(str(path), error=fault_of(""))
        ]
    except InputError as error:
        return [Row(str(path), error=str(error), is_file=True)]


def _unpacked(path: PurePath, data: bytes) -> bytes:
    return gunzipped(data) if path.suffix.lower() == ".gz" else data


def _rows(name: str, suffix: str, data: bytes, columns: Columns) -> list[Row]:
    if suffix in documents.UNREAD:
        raise InputError(f"{suffix} files are not read. Save it as .docx, .xlsx or plain text.")
    if suffix not in tables.READERS:
        text = documents.READERS.get(suffix, documents.READERS[".txt"])(data)
        if tables.json_record(text.lstrip().partition("\n")[0]) is None or suffix == ".docx":
            kept = data if suffix == ".docx" else b""
            return [Row(name, text, error=fault_of(text), is_file=True, data=kept)]
        suffix, data = ".jsonl", text.encode()
    return [_row(f"{name}:{at}", row, columns) for at, row in tables.records(suffix, data, columns)]


def _row(place: str, record: dict[str, Any] | str, columns: Columns) -> Row:
    if isinstance(record, str):
        return Row(place, error=record)
    text, *labels = (record.get(columns.find(name, record) or "\0") for name in Columns._fields)
    name, author, group = map(_label, labels)
    split = str(record.get("split") or "").strip().lower() or None
    row = Row(place if name is None else name, group=group, split=split)
    if not isinstance(text, str):
        return replace(row, error="The row has no 'text' string. Name it with --text-column.")
    return replace(
        row, text=text, author=None if author is None else str(author), error=fault_of(text)
    )


def _label(value: Any) -> str | int | None:
    if isinstance(value, str):
        return value.strip() or None
    return value if value is None or isinstance(value, int) else json.dumps(value, default=str)
