"""Arguments that several commands share."""

import functools
import inspect
from annotationlib import Format
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Context, Option

from penname import defaults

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
AllowRemote = Annotated[
    bool, Option("--allow-remote", help="Let a server be off this machine. Your text goes there.")
]
Crowd = Annotated[
    Path | None, Option(metavar="CORPUS", help="Writing by the others who could be suspected.")
]


def _use_preset(context: Context, name: str | None) -> None:
    if name:
        context.default_map = defaults.PAPER.get(str(context.info_name), {})


Preset = Annotated[
    Literal["paper"] | None,
    Option(
        callback=_use_preset,
        is_eager=True,
        help="Take the paper's models and settings as defaults.",
    ),
]
Meaning = Annotated[
    str, Option(help="The sentence encoder that judges meaning.", show_default="MiniLM")
]
Workers = Annotated[
    int | None, Option(min=1, help="Run on Ray with so many workers. RAY_ADDRESS names a cluster.")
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

    # The type of `columns` is not imported until a command runs.
    own = inspect.signature(command, annotation_format=Format.FORWARDREF).parameters
    kept = [parameter for name, parameter in own.items() if name != "columns"]
    kept += [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in options.items()
    ]
    wrapped.__dict__["__signature__"] = inspect.Signature(kept)
    wrapped.__annotations__ = {parameter.name: parameter.annotation for parameter in kept}
    return wrapped
