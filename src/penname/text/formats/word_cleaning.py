"""Taking out of a .docx file's XML what tells of its writer and is not on the page."""

import re
from dataclasses import dataclass, field
from typing import Any

from lxml import etree

_TRACKED = "tracked changes, which were accepted"
_DROPPED = {
    name: what
    for what, names in {
        _TRACKED: "del moveFrom moveFromRangeStart moveFromRangeEnd moveToRangeStart "
        "moveToRangeEnd rPrChange pPrChange sectPrChange tblPrChange tblPrExChange trPrChange "
        "tcPrChange tblGridChange numberingChange cellIns cellDel cellMerge",
        "comments": "commentRangeStart commentRangeEnd commentReference",
        "language tags": "lang",
        "revision ids": "rsid nsid tmpl",
        "editing marks": "proofErr permStart permEnd lastRenderedPageBreak dataBinding placeholder "
        "printerSettings smartTagPr",
    }.items()
    for name in names.split()
}
_UNWRAPPED = {"ins": _TRACKED, "moveTo": _TRACKED, "smartTag": "editing marks"}
_ATTRIBUTES = {
    "revision ids": re.compile(r"rsid.*|paraId|textId|anchorId|editId|durableId"),
    "language tags": re.compile(r"lang|altLang"),
    "names and descriptions of pictures": re.compile(r"descr|title|alt|gfxdata"),
}
# Settings that shape the page. All the others are history or the writer's own preferences.
_SETTINGS = {*"compat footnotePr endnotePr evenAndOddHeaders mirrorMargins defaultTabStop".split()}
_TELLING_FIELD = re.compile(r"ADDIN|AUTHOR|USER|SAVE|FILENAME|DOCPROPERTY|TEMPLATE|\\\\|file:")


@dataclass
class Findings:
    removed: set[str] = field(default_factory=lambda: {"the archive's timestamps"})
    unchecked: set[str] = field(default_factory=set)


def local(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def scrub(tree: Any, findings: Findings) -> None:
    if local(tree) == "settings":
        tree[:] = [child for child in tree if local(child) in _SETTINGS]
    # A second copy of a text box, for old readers. It would keep the old wording.
    for fallback in [f for f in tree.iter("{*}Fallback") if f.find(".//{*}t") is not None]:
        _remove(fallback)
    _accept_deletions(tree)
    _drop_telling_fields(tree, findings)
    for hidden in tree.findall(".//{*}r/{*}rPr/{*}vanish"):
        if not {"0", "false", "off"} & set(hidden.values()):
            findings.removed.add("hidden text")
            _remove(hidden.getparent().getparent())
    for element in list(tree.iter(etree.Element)):
        name = local(element)
        if name in _DROPPED and "wordprocessingml" in element.tag:
            findings.removed.add(_DROPPED[name])
            _remove(element)
        elif name in _UNWRAPPED:
            findings.removed.add(_UNWRAPPED[name])
        elif name in ("docPr", "cNvPr", "theme"):
            element.set("name", "")
        for key in element.keys():  # noqa: SIM118
            for what, pattern in _ATTRIBUTES.items():
                if pattern.fullmatch(key.rpartition("}")[2]):
                    findings.removed.add(what)
                    del element.attrib[key]
    etree.strip_tags(tree, *(f"{{*}}{name}" for name in _UNWRAPPED))


def _accept_deletions(tree: Any) -> None:
    """A deleted row goes whole. A deleted paragraph mark joins two paragraphs."""
    for mark in tree.findall(".//{*}trPr/{*}del"):
        table = (row := mark.getparent().getparent()).getparent()
        _remove(row if len(table.findall("{*}tr")) > 1 else table)
    for mark in tree.findall(".//{*}p/{*}pPr/{*}rPr/{*}del"):
        paragraph = next(mark.iterancestors("{*}p"))
        if (following := paragraph.getnext()) is not None and local(following) == "p":
            at = len(following.findall("{*}pPr"))
            following[at:at] = [child for child in paragraph if local(child) != "pPr"]
            _remove(paragraph)


def _drop_telling_fields(tree: Any, findings: Findings) -> None:
    """A field that names a person, a path or a reference library becomes the text that it shows."""
    open_fields: list[list[Any]] = []
    for element in list(tree.iter("{*}fldChar", "{*}instrText", "{*}fldSimple")):
        doomed, values = [], element.values()
        if local(element) == "fldSimple":
            if _TELLING_FIELD.search(" ".join(values)):
                element.tag = element.tag.replace("fldSimple", "smartTag")
        elif "begin" in values:
            open_fields.append([element])
        elif open_fields:
            open_fields[-1].append(element)
            doomed = open_fields.pop() if "end" in values else []
        if _TELLING_FIELD.search("".join(part.text or "" for part in doomed)):
            findings.removed.add("fields that name a person, a path or a reference library")
            for part in doomed:
                _remove(part)


def _remove(element: Any) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)
