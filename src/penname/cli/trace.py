"""`penname trace` and `penname index`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option, echo

import penname
from penname import defaults
from penname.cli.options import AsJson, Device, Inputs
from penname.errors import InputError


def trace(
    inputs: Inputs,
    sources: Annotated[
        Path | None,
        Option(metavar="CORPUS", help="A corpus or an index. Without it, the inputs themselves."),
    ] = None,
    prompt: Annotated[
        Path | None, Option(metavar="FILE", help="An assignment's text, which anyone may repeat.")
    ] = None,
    method: Annotated[
        Literal["align", "single", "expected", "max", "aggregate"],
        Option(help="align; the others invert the text and rank the sources by style alone."),
    ] = "align",
    encoder: Annotated[str, Option(help="The style encoder for those others.")] = defaults.STYLE,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Find the passages of a text that were copied or paraphrased from a source."""
    from penname.cli.batch import run_rows
    from penname.progress import Report
    from penname.text.corpora import by_id, read_corpus
    from penname.text.rows import Row, read_rows

    rows = list(read_rows(inputs))
    assignment = "\n\n".join(row.text for row in read_corpus(prompt)) if prompt else ""
    if not sources and len(rows) < 2:
        raise InputError("Give --sources, or at least two texts to compare with each other.")

    from penname.forensics.tracing.by_style import StyleTracer
    from penname.forensics.tracing.index import is_index, read_index

    saved = sources if sources and is_index(sources) else None
    texts = {}
    if not saved:
        texts = by_id(read_corpus(sources) if sources else (row for row in rows if not row.error))
    tracer: penname.Tracer | StyleTracer
    if method == "align":
        tracer = penname.Tracer(saved or texts, prompt=assignment, device=device)
    else:
        texts = {source.id: source.text for source in read_index(saved)} if saved else texts
        tracer = StyleTracer(texts, encoder=encoder, scoring=method, device=device)

    def verb(row: Row, report: Report) -> penname.Trace:
        # A file is not its own source. Between two tables, though, equal ids mean nothing.
        is_among_sources = not sources or row.is_file
        return tracer.trace(row.text, name=row.id if is_among_sources else None)

    run_rows(rows, verb, lambda row, found: _show(row.text, found), as_json=as_json, fields=_fields)


def index(
    corpora: Annotated[list[Path], Argument(metavar="CORPUS...", help="The sources to add.")],
    out: Annotated[Path, Option("--out", "-o", help="The index file. It holds the sources' text.")],
    device: Device = "auto",
) -> None:
    """Save sources for `trace --sources`, or add to a saved index."""
    from penname.progress import progress_bar
    from penname.text.corpora import by_id, read_corpus

    for corpus in corpora:
        sources = by_id(read_corpus(corpus))
        with progress_bar("Indexing") as report:
            added = penname.index(sources, out, device=device, report=report)
        echo(f"{corpus}: added {added} source(s); {len(sources) - added} were there already.")


def _fields(found: "penname.Trace") -> dict[str, Any]:
    return asdict(found) | {"set_apart": [part._asdict() for part in found.set_apart]}


def _show(text: str, found: "penname.Trace") -> None:
    from penname.cli.display import printable, side_by_side, stdout

    stdout.print(found.reason or f"{len(found.matches)} matching passage(s).", style="bold")
    if found.reason:
        for source, score in list(found.scores.items())[:5]:
            stdout.print(printable(f"  {score:7.3f}  {source}"))
    for match in found.matches:
        here = f"The text, {match.start} to {match.end} (probability {min(match.score, 0.99):.0%})"
        there = f"{match.source}, {match.source_start} to {match.source_end}"
        stdout.print(
            side_by_side(here, there, [(text[match.start : match.end], match.source_text)])
        )
    for start, end, reason in found.set_apart:
        stdout.print(f"Set apart, {start} to {end}: {reason}", style="dim")
