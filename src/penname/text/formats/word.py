"""A .docx file's text, and the same file with edits made and its history gone."""

import io
import itertools
import re
from collections.abc import Iterable
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from lxml import etree

from penname.text.diffs import word_changes
from penname.text.edits import Edit
from penname.text.files import opened_archive, parsing
from penname.text.formats.word_cleaning import Findings, local, scrub
from penname.text.formats.word_package import kept_parts

# In reading order: the parts that hold prose.
_STORIES = ("document", "footnotes", "endnotes", "hdr", "ftr")
# What stands in the text for an element that no edit may touch.
_FIXED = {"tab": "\t", "ptab": "\t", "br": "\u2028", "cr": "\u2028", "noBreakHyphen": "\u2011"}
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_NOT_XML = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]+")


class WordFile:
    """Read as it would look with every tracked change accepted."""

    def __init__(self, data: bytes) -> None:
        self.findings = Findings()
        with parsing("a Word file"):
            self.archive = opened_archive(data)
            self.parts = kept_parts(self.archive, self.findings)
            trees = [tree for tree in self.parts.values() if tree is not None]
            for tree in trees:
                scrub(tree, self.findings)
            stories = [tree for kind in _STORIES for tree in trees if local(tree) == kind]
            if not stories:
                raise ValueError
        # Each piece of the text, and the element that holds it.
        self.pieces: list[tuple[str, Any]] = []
        for paragraph in (p for story in stories for p in story.iter("{*}p")):
            own = [
                (element.text or "", element)
                if local(element) == "t"
                else (_FIXED[local(element)], None)
                for element in paragraph.iter("{*}t", *(f"{{*}}{name}" for name in _FIXED))
                # A text box's paragraphs lie inside another paragraph, and come in their own turn.
                if next(element.iterancestors("{*}p")) is paragraph
                and element.getparent().tag == paragraph.tag[:-1] + "r"
            ]
            if any(piece.strip() for piece, _ in own):
                self.pieces += [("\n\n", None), *own] if self.pieces else own
        self.text = "".join(piece for piece, _ in self.pieces)

    def written(self, edits: Iterable[Edit]) -> bytes:
        """New words take the formatting of the first word that they replace."""
        letters = list(self.text)
        is_editable = [e is not None for piece, e in self.pieces for _ in piece]
        for change in (change for edit in edits for change in word_changes(self.text, edit)):
            inside = [place for place in range(change.start, change.end) if is_editable[place]]
            for place in inside:
                letters[place] = ""
            new = _NOT_XML.sub(" ", change.replacement)
            if inside:
                letters[next((p for p in inside if not self.text[p].isspace()), inside[0])] = new
            elif change.start and is_editable[change.start - 1]:
                letters[change.start - 1] += new
            else:
                place = is_editable.index(True, change.start)
                letters[place] = new + letters[place]
        remaining = iter(letters)
        for piece, element in self.pieces:
            wording = "".join(itertools.islice(remaining, len(piece)))
            if element is not None:
                element.text = wording
                # On every run, so that it does not mark the ones that were edited.
                element.set(_SPACE, "preserve")
        return self._zipped()

    def _zipped(self) -> bytes:
        output = io.BytesIO()
        with parsing("a Word file"), ZipFile(output, "w") as archive:
            for name, tree in self.parts.items():
                # The date is the format's earliest, and the system is always the same.
                member = ZipInfo(name)
                member.create_system = 0
                if tree is None:
                    content = self.archive.read(name)
                else:
                    content = etree.tostring(tree, encoding="UTF-8", standalone=True)
                archive.writestr(member, content, ZIP_DEFLATED)
        return output.getvalue()
