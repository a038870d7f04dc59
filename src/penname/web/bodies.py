"""What the API takes. Files come inside the JSON, since a form upload would spool to disk."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from penname import defaults
from penname.errors import InputError
from penname.text.corpora import by_author, signed, whole
from penname.text.edits import Edit
from penname.text.rows import USUAL, Row, rows_of, without_strays
from penname.text.spans import Span


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class File(Body):
    """Give `text`, or the bytes as base64 `data`. The name's ending says how to read them."""

    name: str = Field("text.txt", min_length=1)
    text: str = ""
    data: Base64Bytes | None = None

    def rows(self) -> list[Row]:
        data = self.text.encode(errors="replace") if self.data is None else self.data
        return rows_of(PurePosixPath(self.name), USUAL, data)

    def row(self) -> Row:
        first, *others = self.rows()
        if others or first.error:
            raise InputError(first.error or "This is a table. Give one text, or use the command.")
        return first


def corpus_of(files: Sequence[File]) -> Iterator[Row]:
    """Names are paths inside the corpus's folder."""
    paths = [PurePosixPath(file.name.lstrip("/")) for file in files]
    wanted = set(without_strays(paths, PurePosixPath())) if files else set()
    for path, file in zip(paths, files, strict=True):
        if path in wanted:
            yield from signed(file.rows(), path)


def texts_in(files: Sequence[File]) -> list[str]:
    return [row.text for row in whole(corpus_of(files), "The signed writing")] if files else []


def authors_in(files: Sequence[File]) -> dict[str, list[str]]:
    return by_author(whole(corpus_of(files), "The folder of writers"))


class Text(Body):
    document: File


class Edited(Text):
    """Offsets are into the document's text, in Unicode code points."""

    edits: list[Edit] = []


class Audit(Edited):
    me: list[File] = []
    crowd: list[File] = []


class Rewrite(Text):
    """With `only`, just that stretch is reworded, and away from the wordings in `avoid` too."""

    me: list[File] = []
    strength: float = Field(defaults.DISGUISE, ge=0, le=1)
    keep: list[str] = []
    redact: bool = False
    only: Span | None = None
    avoid: list[str] = []


class Invert(Text):
    n: int = Field(defaults.INVERSIONS, ge=1, le=defaults.MOST_SAMPLES)


class Attribute(Text):
    candidates: list[File]


class Trace(Text):
    sources: list[File]
