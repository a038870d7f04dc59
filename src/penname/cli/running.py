"""Running a verb on every input, so that one bad row does not stop the others."""

import json
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import typer

from penname.cli.display import printable
from penname.errors import InputError
from penname.progress import Report, progress_bar, stderr
from penname.text.rows import Row
from penname.views.fields import json_fields

if TYPE_CHECKING:
    from penname.views.reports import Findings


def run_rows[Result](
    rows: Sequence[Row],
    verb: Callable[[Row, Report], Result],
    show: Callable[[Row, Result], None],
    *,
    as_json: bool,
    fields: Callable[[Any], dict[str, Any]] = json_fields,
    findings: Findings | None = None,
) -> typer.Exit:
    """Print each row's result or error, in order. The exit is 1 if any row failed."""
    failed = False
    for number, row in enumerate(rows, 1):
        try:
            if row.error:
                raise InputError(row.error)
            with progress_bar(f"Text {number} of {len(rows)}") as report:
                result = verb(row, report)
        except InputError as error:
            failed = True
            stderr.print(printable(f"penname: {row.id}: {error}"))
            if as_json:
                _print_json({"id": row.id, "error": str(error)})
            if findings:
                findings.add_failure(row, str(error))
            continue
        if findings:
            findings.add(row, result)
        if as_json:
            _print_json({"id": row.id, **fields(result)})
        else:
            if len(rows) > 1:
                typer.echo(printable(f"\n==> {row.id} <=="))
            show(row, result)
    return typer.Exit(int(failed))


def _print_json(fields: dict[str, Any]) -> None:
    print(json.dumps(fields), file=sys.stdout, flush=True)
