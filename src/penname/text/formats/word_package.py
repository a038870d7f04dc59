"""Which parts of a .docx file go on. Only kinds that are known to be needed do."""

import posixpath
import re
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from penname.text.formats.word_cleaning import Findings

_TYPES = "[Content_Types].xml"
# By the last word of a relationship's type.
_CHECKED = {
    *"officeDocument styles numbering settings theme footnotes endnotes header footer".split()
}
_UNCHECKED = {
    **dict.fromkeys(["image", "hdphoto"], "images, which may hold places, dates and names"),
    **dict.fromkeys(["oleObject", "package", "aFChunk", "control"], "embedded files"),
    **dict.fromkeys(["chart", "chartEx", "diagramData"], "charts and diagrams"),
    "hyperlink": "the addresses of links",
}
_HELPERS = re.compile(r"chart|diagram|themeOverride|activeX")
_NAMES = {
    "properties": "author, company, dates and other properties",
    "comments": "comments",
    "people": "comments",
    "thumbnail": "the preview picture",
    "attachedTemplate": "the template's path",
}
_LOCAL_PATH = re.compile(r"(?!https?:|mailto:|tel:|#)", re.IGNORECASE)


def kept_parts(archive: ZipFile, findings: Findings) -> dict[str, Any]:
    """By name, each as an XML tree, or as None if it is to be copied as it is."""
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    names = {name.lower(): name for name in archive.namelist()}
    parts: dict[str, Any] = {_TYPES: etree.fromstring(archive.read(_TYPES), parser)}
    waiting = [""]
    while waiting:
        folder, file = posixpath.split(waiting.pop())
        if not (listing := names.get(posixpath.join(folder, "_rels", f"{file}.rels").lower())):
            continue
        parts[listing] = etree.fromstring(archive.read(listing), parser)
        for link in list(parts[listing]):
            kind, target = link.get("Type").rpartition("/")[2], link.get("Target")
            if kind not in _CHECKED and kind not in _UNCHECKED and not _HELPERS.match(kind):
                said = (what for word, what in _NAMES.items() if word in kind)
                findings.removed.add(next(said, "extra parts, such as font lists and custom data"))
                parts[listing].remove(link)
                continue
            if kind in _UNCHECKED:
                findings.unchecked.add(_UNCHECKED[kind])
            if link.get("TargetMode") == "External":
                if _LOCAL_PATH.match(target):
                    link.set("Target", "about:blank")
                    findings.removed.add("paths to files on your computer")
                continue
            path = posixpath.normpath(posixpath.join("/", folder, unquote(target))).lstrip("/")
            if (name := names.get(path.lower())) and name not in parts:
                is_xml = name.lower().endswith(".xml")
                parts[name] = etree.fromstring(archive.read(name), parser) if is_xml else None
                waiting.append(name)
    kept = {f"/{name.lower()}" for name in parts}
    for override in list(parts[_TYPES].iter("{*}Override")):
        if override.get("PartName").lower() not in kept:
            parts[_TYPES].remove(override)
    return parts
