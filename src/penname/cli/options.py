"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Inputs = Annotated[
    list[Path],
    Argument(metavar="IN...", help="Text files, JSON Lines, folders, or - for standard input."),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON Lines, one row for each input.")]
Device = Annotated[str, Option(help="auto, cpu, cuda or mps.")]
Model = Annotated[str, Option(help="A hub name, a model's folder or a trained adapter's folder.")]
