"""Reading a file, or standard input, as text."""

import gzip
import math
import sys
import zlib
from pathlib import Path

from charset_normalizer import from_bytes

from penname.errors import InputError

MOST_BYTES = 256 * 2**20
# The encodings in which English is saved. Offering more only invites a wrong guess.
_ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_32"]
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
    decoded = from_bytes(
        data, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if decoded is None or "\0" in str(decoded):
        raise InputError("This is a binary file, not text. Save it as plain text in UTF-8.")
    return str(decoded)


def _read_bytes(path: Path) -> bytes:
    if str(path) == "-":
        return sys.stdin.buffer.read(MOST_BYTES + 1)
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        return file.read(MOST_BYTES + 1)
