"""A batch's results as one self-contained page, or as a table for a spreadsheet."""

import base64
import csv
import hashlib
import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from markupsafe import Markup

from penname.text.rows import Row
from penname.text.spans import merged
from penname.views.markup import render, view

Cells = dict[str, str | float | None]
_FORMULA = tuple("=+-@＝＋－＠")


def _chance(value: float | None) -> float | None:
    return None if value is None else round(min(value, 0.99), 2)


def _attribution(_: str, result: Any) -> Cells:
    first = next(iter(result.scores))
    return {
        "named": result.author or "nobody",
        "ranked first": first,
        "probability": _chance(result.probabilities.get(first)),
        "none of these": _chance(result.nobody),
    }


def _trace(text: str, result: Any) -> Cells:
    matched = sum(end - start for start, end in merged((m.start, m.end) for m in result.matches))
    return {
        "matches": len(result.matches),
        "% matched": round(100 * matched / len(text)),
        "sources": ", ".join(dict.fromkeys(str(match.source) for match in result.matches)),
        "note": result.reason,
    }


_SUMMARIES: Mapping[str, Callable[[str, Any], Cells]] = {
    "attribute": _attribution,
    "trace": _trace,
    "audit": lambda _, result: {
        "rank": result.rank,
        "crowd": result.crowd,
        "giveaways": len(result.giveaways),
        "details": len(result.details),
    },
    "detect": lambda _, result: {
        "verdict": result.verdict,
        "machine": _chance(result.machine),
        "paraphrased": _chance(result.paraphrased),
    },
}


class Entry(NamedTuple):
    name: str
    cells: Cells
    html: Markup | None = None


@dataclass
class Findings:
    verb: str
    notices: list[str]
    entries: list[Entry] = field(default_factory=list)

    def add(self, row: Row, result: Any) -> None:
        cells = _SUMMARIES[self.verb](row.text, result)
        self.entries.append(Entry(str(row.id), cells, view(self.verb, row.text, result)))

    def add_failure(self, row: Row, error: str) -> None:
        self.entries.append(Entry(str(row.id), {"not checked": error}))

    @property
    def columns(self) -> list[str]:
        ordered = sorted(self.entries, key=lambda entry: entry.html is None)
        keys = (key for entry in ordered for key, cell in entry.cells.items() if cell is not None)
        return list(dict.fromkeys(keys))

    def page(self) -> bytes:
        script = render("sorting.js")
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        page = render("report.html", findings=self, script=Markup(script), script_hash=digest)
        return page.encode(errors="replace")

    def table(self) -> bytes:
        output, columns = io.StringIO(), self.columns
        rows: list[list[object]] = [[e.name, *map(e.cells.get, columns)] for e in self.entries]
        rows.insert(0, ["id", *columns])
        csv.writer(output).writerows([*map(_inert, row)] for row in rows)
        # Excel reads UTF-8 only after a byte-order mark.
        return output.getvalue().encode("utf-8-sig", errors="replace")


def _inert(cell: object) -> object:
    """A spreadsheet may split at a semicolon or a tab instead, so those start a cell too."""
    if not isinstance(cell, str):
        return cell
    for separator in ";\t":
        parts = cell.split(separator)
        cell = separator.join("'" * p.lstrip(' \r\n"').startswith(_FORMULA) + p for p in parts)
    return cell
