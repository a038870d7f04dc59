"""Inputs as rows of text, from files, folders, standard input and JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from penname.errors import InputError
from penname.progress import stderr
from penname.text.files import read_text
from penname.text.limits import fault_of

_TABLES = (".jsonl", ".ndjson", ".jsonl.gz")
_READ_FROM_FOLDERS = (".txt", ".text", ".md", *_TABLES)


@dataclass(frozen=True, eq=False)
class Row:
    """One input. If it could not be read, `error` says why."""

    id: str | int
    text: str = ""
    author: str | None = None
    group: str | int | None = None
    split: str | None = None
    error: str | None = None
    is_file: bool = False


def read_rows(paths: Iterable[str | Path]) -> Iterator[Row]:
    """Every row of the inputs, in order. `-` is standard input."""
    for path in map(Path, paths):
        for file in files_under(path):
            yield from rows_of(file)


def read_records(path: Path) -> list[dict[str, Any]]:
    """The objects of a JSON Lines file, with their keys in lower case."""
    try:
        text = read_text(path)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    records = []
    for place, line in _lines(path, text):
        if (record := _record(line)) is None:
            raise InputError(f"{place} is not a JSON object.")
        records.append(record)
    return records


def files_under(path: Path) -> list[Path]:
    """The path itself, or a folder's text files and tables. Says how many others it passed over."""
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in sorted(path.rglob("*"))
        if not file.is_dir() and not any(part[0] == "." for part in file.relative_to(path).parts)
    ]
    wanted = [file for file in files if file.name.lower().endswith(_READ_FROM_FOLDERS)]
    if not wanted:
        raise InputError(f"The folder {path} has no .txt, .md or .jsonl files.")
    if others := len(files) - len(wanted):
        stderr.print(f"Passed over {others} file(s) in {path} that are not .txt, .md or .jsonl.")
    return wanted


def rows_of(path: Path) -> Iterator[Row]:
    try:
        text = read_text(path)
    except InputError as error:
        yield Row(str(path), error=str(error))
        return
    opens_with_record = _record(text.lstrip().partition("\n")[0]) is not None
    if text.strip() and (path.name.lower().endswith(_TABLES) or opens_with_record):
        yield from (_row(place, _record(line)) for place, line in _lines(path, text))
    else:
        yield Row(str(path), text, error=fault_of(text), is_file=True)


def _lines(path: Path, text: str) -> Iterator[tuple[str, str]]:
    # Not splitlines(), which also splits at characters that a JSON string may hold.
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return ((f"{path}:{number}", line) for number, line in enumerate(lines, 1) if line.strip())


def _record(line: str) -> dict[str, Any] | None:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if not isinstance(value, dict):
        return None
    return {key.strip().lower(): item for key, item in value.items()}


def _row(place: str, record: dict[str, Any] | None) -> Row:
    if record is None:
        return Row(place, error="The line is not a JSON object. Write one object on each line.")
    name, author, group = (_label(record.get(key)) for key in ("id", "author", "group"))
    row = Row(place if name is None else name, group=group, split=record.get("split"))
    if not isinstance(record.get("text"), str):
        return replace(row, error="The row has no 'text' string.")
    author = None if author is None else str(author).strip()
    return replace(row, text=record["text"], author=author, error=fault_of(record["text"]))


def _label(value: Any) -> str | int | None:
    if value is None or value == "":
        return None
    return value if isinstance(value, str | int) else json.dumps(value)
