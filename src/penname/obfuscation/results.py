"""What every method of obfuscation returns."""

from dataclasses import dataclass
from typing import NamedTuple

from penname.text.edits import Edit


class Note(NamedTuple):
    """A stretch of the draft, and what there is to say of it."""

    start: int
    end: int
    reason: str


class Alternate(NamedTuple):
    """One of the articles that a UID recipe chose among. The first is the draft itself."""

    text: str
    similarity: float
    variance: float | None = None
    difference2: float | None = None


@dataclass(frozen=True)
class Obfuscation:
    """`text` is the draft with `edits` made. Offsets are into the draft.

    `kept` are still in the author's own words, and `marks` were hidden characters, now gone.
    Only the paper's recipes give `unsafe`, the edits that a guard would refuse, and `alternates`.
    """

    text: str
    edits: tuple[Edit, ...]
    kept: tuple[Note, ...] = ()
    marks: tuple[Note, ...] = ()
    unsafe: tuple[Note, ...] = ()
    alternates: tuple[Alternate, ...] = ()
