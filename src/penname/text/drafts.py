"""A row as a document to edit, and the file that comes of the edits."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from penname.text.document import Document
from penname.text.edits import Edit, apply_edits
from penname.text.rows import Row, suffix_of

_MARKDOWN = (".md", ".markdown")


class Written(NamedTuple):
    """`removed` and `unchecked` say what became of all that was not text."""

    data: bytes
    removed: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()


def output_suffix(row: Row) -> str:
    """Word and Markdown come back as they were, and anything else as plain text."""
    if row.data:
        return ".docx"
    return ".md" if row.is_file and suffix_of(PurePath(str(row.id))) in _MARKDOWN else ".txt"


def document_of(row: Row) -> Document:
    if output_suffix(row) == ".md":
        from penname.text.formats.markdown import markdown_document

        return markdown_document(row.text)
    return replace(Document.plain(row.text), is_typeset=bool(row.data))


def written(row: Row, edits: Sequence[Edit], suffix: str) -> Written:
    if suffix != ".docx":
        return Written(apply_edits(row.text, edits).encode())
    from penname.text.formats.word import WordFile

    file = WordFile(row.data)
    removed, unchecked = file.findings.removed, file.findings.unchecked
    return Written(file.written(edits), tuple(sorted(removed)), tuple(sorted(unchecked)))
