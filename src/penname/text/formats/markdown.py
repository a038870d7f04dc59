"""Markdown as a document: prose wherever it sits, and markup that no edit may touch."""

import itertools
import re

from markdown_it import MarkdownIt

from penname.text.document import Document
from penname.text.edits import Edit
from penname.text.spans import Span, merged

_FRONT_MATTER = re.compile(
    r"\A(---|\+\+\+)[ \t]*\r?\n(?=[\w-]+ ?[:=]).*?\n(?:\1|\.\.\.)\s*?(?:\n|\Z)", re.DOTALL
)
_COMMENT = re.compile(r"`[^`\n]+`|<!--.*?(?:-->|\Z)", re.DOTALL)
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_DEFINITION = re.compile(
    r"^ {0,3}\[\^[^\]\n]+\]:|^ {0,3}\[[^\]\n]+\]:.*|^ *[-=*_ ]{3,}\r?$", re.MULTILINE
)
_CELL_WALL = re.compile(r"(?<!\\)\|")
_MARKUP = re.compile(
    r"\[\^[^\]\n]+\]|!\[[^\]\n]*|\]\((?:[^()\n]|\([^()\n]*\))*\)|\]\[[^\]\n]*\]|</?\w[^<>\n]*>"
    r"|\[[^\]\n]+\](?![(\[])|\$[^\s$][^$\n]*(?<!\s)\$(?!\d)|&#?\w+;|\\.|\w+_\w+|[*_~]+|[\[\]]"
)
_HARD_BREAK = re.compile(r"(?:  +|\\)(?=\r?\n)")


def markdown_document(text: str) -> Document:
    """What is not prose is blanked, so that offsets stay, and the rest is read as plain text."""
    prose, starts = list(text), [0, *itertools.accumulate(map(len, _LINE.findall(text)))]

    def blank(start: int, end: int, filler: str = "\t") -> None:
        prose[start:end] = filler * (end - start)

    hidden = [Edit(*m.span(), "", "front matter") for m in [_FRONT_MATTER.match(text)] if m]
    for token in MarkdownIt("commonmark").enable("table").parse(text):
        start, end = (starts[line] for line in token.map or (0, 0))
        if token.type in ("fence", "code_block"):
            blank(start, end)
        elif token.type == "table_open":
            for wall in _CELL_WALL.finditer(text, start, end):
                blank(*wall.span())
            # A row's last cell must not run on into the next row's first.
            prose[start:end] = ["\t" if letter in "\r\n" else letter for letter in prose[start:end]]
        elif token.type == "heading_open":
            blank(end - 1, end, "\t" if text[end - 1] in "\r\n" else text[end - 1])
    for edit in hidden:
        blank(edit.start, edit.end)
    comments = (match for match in _COMMENT.finditer("".join(prose)) if match[0][0] == "<")
    hidden += [Edit(*match.span(), "", "comment") for match in comments]
    breaks = (m.span() for p in (_DEFINITION, _HARD_BREAK) for m in p.finditer("".join(prose)))
    for start, end in [*breaks, *((edit.start, edit.end) for edit in hidden)]:
        blank(start, end)
    plain = Document.plain("".join(prose))
    markup = (Span(*match.span()) for match in _MARKUP.finditer(plain.text))
    return Document(text, plain.runs, merged([*plain.protected, *markup]), hidden=tuple(hidden))
