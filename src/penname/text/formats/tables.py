"""Files that hold a text in each row."""

import csv
import io
import itertools
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from penname.errors import InputError
from penname.progress import notice
from penname.text.files import MOST_BYTES, decoded, opened_archive, parsing

MOST_ROWS = 1_000_000
DATASET_FORMAT = 1
_TITLE_ROWS = 30
_TEXT_NAMES = ("body", "content", "essay", "message", "comment", "post", "response", "answer")

# Where a row is, and its cells by their column's key. A string instead says why it is unusable.
Records = Iterator[tuple[str, dict[str, Any] | str]]


class Columns(NamedTuple):
    """For each field, the names that its column may have. Empty means the usual ones."""

    text: Sequence[str] = ()
    id: Sequence[str] = ()
    author: Sequence[str] = ()
    group: Sequence[str] = ()

    def find(self, field: str, keys: Iterable[str]) -> str | None:
        present, named = set(keys), getattr(self, field)
        if found := next((key for key in map(key_of, named or [field]) if key in present), None):
            return found
        likely = [key for key in _TEXT_NAMES if key in present] if field == "text" else []
        return likely[0] if len(likely) == 1 and not named else None


def key_of(name: object) -> str:
    return re.sub(r"[\s_-]+", "_", str(name).strip().lower())


def json_record(line: str) -> dict[str, Any] | None:
    try:
        value = json.loads(line)
    except ValueError, RecursionError:
        return None
    return {key_of(key): item for key, item in value.items()} if isinstance(value, dict) else None


def json_lines(data: bytes, columns: Columns) -> Records:
    # Not splitlines(), which also splits at characters that a JSON string may hold.
    for number, line in enumerate(io.StringIO(decoded(data), newline=None), 1):
        if line.strip():
            fault = "The line is not a JSON object. Write one object on each line."
            record = json_record(line)
            yield str(number), fault if record is None else record


def _separated(data: bytes, columns: Columns) -> Records:
    text = decoded(data)
    csv.field_size_limit(max(csv.field_size_limit(), MOST_BYTES))

    def lines(separator: str) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)

    def fit(separator: str) -> tuple[bool, int, int]:
        """The right separator gives a header, the widest one, and no row wider than that."""
        top = list(itertools.islice(lines(separator), 10 * _TITLE_ROWS))
        place = _header_place(top, columns)
        if place is None:
            return False, max(map(len, top[:_TITLE_ROWS]), default=0), 0
        return True, len(top[place]), -sum(len(row) > len(top[place]) for row in top[place:])

    separator = max(",;\t|", key=fit)
    # An unclosed quotation mark would swallow the rows after it, so it is looked for at the end.
    text += "\n\0"
    for row in lines(separator):
        if row and row != ["\0"] and row[-1].endswith("\0"):
            raise InputError("A quotation mark in the table is never closed. Export it again.")
    yield from _under_header((row for row in lines(separator) if row != ["\0"]), columns)


def _workbook(data: bytes, columns: Columns) -> Records:
    import openpyxl

    with parsing("an Excel workbook"):
        opened_archive(data)
        sheets = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
        for sheet in sheets:
            sheet.reset_dimensions()
        tops = [[*itertools.islice(sheet.values, _TITLE_ROWS)] for sheet in sheets]
        filled = [
            (sheet, top) for sheet, top in zip(sheets, tops, strict=True) if any(map(any, top))
        ]
        usable = [sheet for sheet, top in filled if _header_place(top, columns) is not None]
        if usable and len(usable) < len(filled):
            notice(f"Passed over {len(filled) - len(usable)} sheet(s) with no column of text.")
        for sheet in usable or [sheet for sheet, _ in filled]:
            prefix = f"{sheet.title}:" if len(usable) > 1 else ""
            yield from ((prefix + at, row) for at, row in _under_header(sheet.values, columns))


def _parquet(data: bytes, columns: Columns) -> Records:
    from pyarrow import parquet

    with parsing("Parquet"):
        file, size, number = parquet.ParquetFile(io.BytesIO(data)), 0, 0
        if int((file.schema_arrow.metadata or {}).get(b"penname_format", 0)) > DATASET_FORMAT:
            raise InputError("This dataset was made by a later penname. Upgrade penname.")
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        declared = sum(group.total_byte_size for group in groups)
        for batch in file.iter_batches(batch_size=64) if declared <= MOST_BYTES else ():
            if (size := size + batch.nbytes) > MOST_BYTES:
                break
            for row in batch.to_pylist():
                yield str(number := number + 1), {key_of(key): item for key, item in row.items()}
        if max(size, declared) > MOST_BYTES:
            raise InputError(f"The table expands to more than {MOST_BYTES >> 20} MB. Split it.")


def _header_place(top: Sequence[Sequence[Any]], columns: Columns) -> int | None:
    """A title above the header may hold a column's name too, but has fewer cells."""
    named = [
        (-sum(cell not in (None, "") for cell in row), place)
        for place, row in enumerate(top[:_TITLE_ROWS])
        if columns.find("text", map(key_of, row))
    ]
    return min(named)[1] if named else None


def _under_header(rows: Iterable[Sequence[Any]], columns: Columns) -> Records:
    rows = iter(rows)
    top = list(itertools.islice(rows, _TITLE_ROWS))
    if (place := _header_place(top, columns)) is None:
        wanted = " or ".join(f"'{name}'" for name in columns.text or ["text"])
        raise InputError(f"The table has no column {wanted}. Name its own with --text-column.")
    header = top[place]
    keys = [key_of(cell or "") for cell in header]
    for key in filter(None, (columns.find(field, keys) for field in Columns._fields)):
        if keys.count(key) > 1:
            raise InputError(f"The table has two columns called '{key}'. Rename one.")
    for number, row in enumerate(itertools.chain(top[place + 1 :], rows), place + 2):
        is_filled = [cell is not None and bool(str(cell).strip()) for cell in row]
        if any(is_filled[len(keys) :]):
            yield str(number), "The row has more cells than the header. Quote its text."
        elif any(is_filled) and row != header:
            cells = ("" if cell is None else str(cell) for cell in row)
            yield str(number), dict.fromkeys(keys, "") | dict(zip(keys, cells, strict=False))


READERS: Mapping[str, Callable[[bytes, Columns], Records]] = {
    ".jsonl": json_lines,
    ".ndjson": json_lines,
    ".csv": _separated,
    ".tsv": _separated,
    ".xlsx": _workbook,
    ".parquet": _parquet,
}


def records(suffix: str, data: bytes, columns: Columns) -> Records:
    for count, record in enumerate(READERS[suffix](data, columns)):
        if count == MOST_ROWS:
            raise InputError(f"The table has more than {MOST_ROWS:,} rows. Split it.")
        yield record
