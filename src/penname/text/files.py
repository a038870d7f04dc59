"""A file's bytes, within limits, and bytes as text."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

from bs4 import UnicodeDammit

from penname.errors import InputError

MOST_BYTES = 256 * 2**20
# Parsed, XML takes some twenty times its size.
MOST_XML_BYTES = 64 * 2**20
# Tried in order, after a byte-order mark. Guessing by statistics misreads foreign names in UTF-8.
_ENCODINGS = ["utf-8", "windows-1252"]
_BINARY = re.compile(r"[\x00-\x08]")


def read_bytes(path: Path) -> bytes:
    """`-` is standard input."""
    try:
        if str(path) == "-":
            return _limited(sys.stdin.buffer.read(MOST_BYTES + 1))
        with path.open("rb") as file:
            return _limited(file.read(MOST_BYTES + 1))
    except OSError as error:
        raise InputError(f"The file cannot be read: {str(error.strerror).lower()}.") from error


def decoded(data: bytes, *, is_html: bool = False) -> str:
    """The text, with its line ends as they are."""
    text = UnicodeDammit(data, user_encodings=_ENCODINGS, is_html=is_html).unicode_markup
    if text is None or _BINARY.search(text):
        raise InputError("This is a binary file, not text. Save it as plain text in UTF-8.")
    return text


def gunzipped(data: bytes) -> bytes:
    try:
        return _limited(gzip.GzipFile(fileobj=io.BytesIO(data)).read(MOST_BYTES + 1))
    except (OSError, EOFError, zlib.error) as error:
        raise InputError("The file cannot be read: the archive is damaged.") from error


def opened_archive(data: bytes) -> ZipFile:
    """An Office file. No member is ever read past the size that it declares."""
    archive = ZipFile(io.BytesIO(data))
    sizes = {member.filename: member.file_size for member in archive.infolist()}
    xml = sum(size for name, size in sizes.items() if name.endswith((".xml", ".rels")))
    if sum(sizes.values()) > MOST_BYTES or xml > MOST_XML_BYTES:
        raise InputError(
            f"The file expands to more than {MOST_BYTES >> 20} MB, or {MOST_XML_BYTES >> 20} MB "
            "of text. Split it."
        )
    return archive


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Each parser has errors of its own, and their messages may quote the text."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"This cannot be read as {kind}. It may be damaged, locked with a password, or of "
            "another kind than its name says."
        ) from error


def _limited(data: bytes) -> bytes:
    if len(data) > MOST_BYTES:
        raise InputError(f"The file holds more than {MOST_BYTES >> 20} MB. Split it.")
    return data
