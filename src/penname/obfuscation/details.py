"""What rewriting cannot hide: who, where and when, and what a writer says of their own life."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from penname.text.document import Document
from penname.text.edits import Edit
from penname.text.facts import names
from penname.text.spans import Span
from penname.text.words import WORD, bare, common_words

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th)?\b"
_TIES = (
    "wife husband partner girlfriend boyfriend fiancée? son daughter child children kids baby "
    "mother father mom mum dad parents sister brother aunt uncle cousin "
    "grand(?:mother|father|ma|pa) "
    "boss manager supervisor team shift desk office department doctor therapist landlord diagnosis "
    "medication pregnancy church mosque synagogue school class hometown"
)
# In order of precedence, where two overlap.
_PATTERNS = {
    "email": r"(?<![\w.+-])[\w.+-]{1,64}@\w+(?:[.-]\w+)+",
    "link": r"\b(?:https?://|www\.)[^\s<>\"]*[^\s<>\".,;:!?)\]]|(?<!\w)@\w{2,}",
    "date": rf"\b(?:{_DAY} (?:of )?{_MONTH}|{_MONTH}\.? {_DAY})(?:,? \d{{4}}\b)?"
    rf"|\b{_MONTH} \d{{4}}\b"
    r"|\b\d{1,4}[/.-]\d{1,2}[/.-]\d{1,4}\b|\b(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?\b"
    r"|\b\d{1,2}(?::\d\d)? ?[ap]\.?m\b|\b\d{1,2}:\d\d\b",
    "phone": r"(?<![\w+])\+?\(?\d{2,4}\)?(?:[ .-]\(?\d{2,6}\)?){2,4}\b",
    "number": r"\b[A-Za-z]{0,4}-?\d\w*(?:[.,/-]\w*\d\w*)*",
    "personal": rf"\b[Mm]y (?:\w+ )?(?:{'|'.join(_TIES.split())})s?\b",
}
_PLACED = re.compile(r"\b(?:in|at|near|from) (?:the )?$")
_PLACE_WORD = re.compile(r"\b(?:Street|St|Road|Rd|Avenue|Ave|Lane|Park|Square|City|County)\b")
_LABELS = {"unusual word": "term", "personal": "person or place"}
_PLACEHOLDER = re.compile(
    rf"\[(?:{'|'.join([*_PATTERNS, *_LABELS.values(), 'name', 'place'])}) \d{{1,3}}\]"
)


class Detail(NamedTuple):
    start: int
    end: int
    kind: str


def details(text: str) -> list[Detail]:
    """Found by pattern and by capitals. An "unusual word" may be a name, a term or a typo."""
    found = [
        *(Detail(*m.span(), kind) for kind, p in _PATTERNS.items() for m in re.finditer(p, text)),
        *_named(text),
    ]
    taken, kept = bytearray(len(text)), []
    # "My sister" is looked at last, so that it does not hide the name in "my Acme office".
    for detail in sorted(found, key=lambda detail: detail.kind == "personal"):
        if not any(taken[detail.start : detail.end]):
            taken[detail.start : detail.end] = b"\1" * (detail.end - detail.start)
            kept.append(detail)
    return _joined(text, sorted(kept))


def unredacted_details(text: str) -> list[Detail]:
    """The figure in a placeholder tells nothing."""
    hidden = {match.end() - 1 for match in _PLACEHOLDER.finditer(text)}
    return [detail for detail in details(text) if detail.end not in hidden]


def redactions(text: str, keep: Iterable[str] = ()) -> list[Edit]:
    """A placeholder for each detail, the same one each time that the detail comes."""
    spared, labels, counts = Document(text, ()).protecting(keep), dict[str, str](), Counter[str]()
    edits = []
    for start, end, kind in details(text):
        # Whoever keeps "supervisor" means "my supervisor" too.
        telling = Span(start + len("my ") * (kind == "personal"), end)
        if spared.protected_within(telling) != [telling]:
            words = text[start:end].lower()
            if words not in labels:
                counts[kind] += 1
                labels[words] = f"[{_LABELS.get(kind, kind)} {counts[kind]}]"
            edits.append(Edit(start, end, labels[words], "redacted"))
    return edits


def _named(text: str) -> Iterator[Detail]:
    """A word that is a name anywhere in the text is one wherever it has a capital."""
    named = {bare(name) for line in text.splitlines() for name in names(line)}
    for match in WORD.finditer(text):
        word = bare(match[0])
        if word in named and (match[0][0].isupper() or word not in common_words()):
            yield Detail(match.start(), match.start() + len(word), "name")
        elif word not in common_words():
            yield Detail(match.start(), match.start() + len(word), "unusual word")


def _joined(text: str, found: list[Detail]) -> list[Detail]:
    """The words of one name as one detail, and a place where the words around it say so."""
    joined: list[Detail] = []
    for detail in found:
        last = joined[-1] if joined else None
        if last and last.kind == detail.kind == "name" and text[last.end : detail.start] in " -":
            joined[-1] = last._replace(end=detail.end)
        else:
            joined.append(detail)
    return [
        Detail(a, b, "place")
        if kind == "name"
        and (_PLACED.search(text[max(0, a - 12) : a]) or _PLACE_WORD.search(text, a, b))
        else Detail(a, b, kind)
        for a, b, kind in joined
    ]
