"""Files that a command writes. Each is checked before the work starts."""

import itertools
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from penname.errors import InputError
from penname.progress import collecting_notices, stderr
from penname.text.atomic import write_whole

if TYPE_CHECKING:
    from penname.views.reports import Findings


def check_output(path: Path, inputs: Iterable[Path | None], suffixes: Iterable[str] = ()) -> None:
    if (suffixes := list(suffixes)) and path.suffix.lower() not in suffixes:
        raise InputError(f"Give {path.name} a name that ends {' or '.join(suffixes)}.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to put {path.name} in.")
    for given in (given for given in inputs if given and given.exists()):
        if any(p.exists() and p.samefile(given) for p in (path, *path.resolve().parents)):
            raise InputError(f"{path} is an input, or is in a folder of inputs. Write elsewhere.")


def check_plot(path: Path, inputs: Iterable[Path | None], texts: int) -> None:
    if texts > 1:
        raise InputError("--plot takes one text.")
    check_output(path, inputs, (".png", ".svg", ".pdf"))
    if not find_spec("matplotlib"):
        raise InputError("--plot needs matplotlib. Run: pip install matplotlib")


def unused_name(folder: Path, suffix: str) -> Path:
    """A name that says nothing of the draft's."""
    names = itertools.chain(["document"], (f"document-{n}" for n in itertools.count(2)))
    return next(path for name in names if not (path := folder / f"{name}{suffix}").exists())


@contextmanager
def reporting(
    verb: str, path: Path | None, inputs: Iterable[Path | None]
) -> Iterator[Findings | None]:
    """What is added in the block is written at its end, even if some rows failed."""
    if not path:
        yield None
        return
    check_output(path, inputs, (".html", ".csv"))

    from penname.views.reports import Findings

    with collecting_notices() as notices:
        yield (findings := Findings(verb, notices))
    write_whole(path, findings.table() if path.suffix.lower() == ".csv" else findings.page())
    stderr.print(f"Saved the report in {path}")
