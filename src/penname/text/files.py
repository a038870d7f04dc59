"""Reading a file, or standard input, as text."""

import gzip
import re
import sys
import zlib
from pathlib import Path

from bs4 import UnicodeDammit

from penname.errors import InputError

MOST_BYTES = 256 * 2**20
# Tried in order, after a byte-order mark. Guessing by statistics misreads foreign names in UTF-8.
_ENCODINGS = ["utf-8", "windows-1252"]
_BINARY = re.compile(r"[\x00-\x08]")
_OTHER_FORMATS = {
    *(".doc", ".docx", ".odt", ".rtf", ".pdf", ".htm", ".html", ".eml"),
    *(".csv", ".tsv", ".xlsx", ".parquet", ".png", ".svg"),
}


def read_text(path: Path) -> str:
    """The text, with its line ends as they are. `-` is standard input."""
    if path.suffix.lower() in _OTHER_FORMATS:
        raise InputError(f"{path.suffix} files are not read. Save it as plain text or JSON Lines.")
    try:
        data = _read_bytes(path)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "the archive is damaged"
        raise InputError(f"The file cannot be read: {cause.lower()}.") from error
    if len(data) > MOST_BYTES:
        raise InputError(f"The file holds more than {MOST_BYTES >> 20} MB. Split it.")
    text = UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup
    if text is None or _BINARY.search(text):
        raise InputError("This is a binary file, not text. Save it as plain text in UTF-8.")
    return text


def _read_bytes(path: Path) -> bytes:
    if str(path) == "-":
        return sys.stdin.buffer.read(MOST_BYTES + 1)
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        return file.read(MOST_BYTES + 1)
