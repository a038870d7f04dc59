"""Arguments that several commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

Inputs = Annotated[
    list[Path],
    Argument(metavar="IN...", help="Documents, tables, folders, or - for standard input."),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON Lines, one row for each input.")]
Device = Annotated[str, Option(help="auto, cpu, cuda or mps.")]
Model = Annotated[str, Option(help="A hub name, a model's folder or a trained adapter's folder.")]
ReportFile = Annotated[
    Path | None,
    Option("--report", metavar="FILE", help="Also write one .html page, or a .csv summary."),
]
Crowd = Annotated[
    Path | None, Option(metavar="CORPUS", help="Writing by the others who could be suspected.")
]


def with_columns(command: Callable[..., None]) -> Callable[..., None]:
    """Show a command's `columns` as --text-column and its like."""
    options = {
        f"{field}_column": Annotated[
            list[str] | None,
            Option(metavar="NAME", help=f"A name for '{field}'.", rich_help_panel="Tables"),
        ]
        for field in ("text", "id", "author", "group")
    }

    @functools.wraps(command)
    def wrapped(**arguments: Any) -> None:
        from penname.text.formats.tables import Columns

        columns = Columns(*(arguments.pop(name) or () for name in options))
        command(columns=columns, **arguments)

    kept = [p for p in inspect.signature(command).parameters.values() if p.name != "columns"]
    kept += [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in options.items()
    ]
    wrapped.__dict__["__signature__"] = inspect.Signature(kept)
    wrapped.__annotations__ = {parameter.name: parameter.annotation for parameter in kept}
    return wrapped
