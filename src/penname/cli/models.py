"""`penname models`"""

from typing import Annotated, Literal

from typer import Argument, Exit, Option, echo

Verb = Literal["obfuscate", "audit", "invert", "attribute", "trace", "detect", "uid", "research"]


def models(
    action: Annotated[Literal["list", "download", "verify"], Argument()] = "list",
    verb: Annotated[
        Verb | None, Option("--for", help="Only this verb's. research is the papers' methods.")
    ] = None,
) -> None:
    """List, download or verify the models, so as to work with no network."""
    from huggingface_hub.constants import HF_HUB_CACHE

    from penname.models.catalogue import CATALOGUE
    from penname.models.hub import cached, fetch

    is_whole = True
    for entry in (entry for entry in CATALOGUE if not verb or verb in entry.verbs):
        folder = fetch(entry.source) if action == "download" else cached(entry.source)
        state = "present" if folder else "missing"
        if folder and action != "list":
            state = "verified" if entry.matches(folder) else "damaged"
        is_whole &= state == "verified"
        echo(f"{state:9}{entry.megabytes:4} MB  {entry.source.name}: {', '.join(entry.verbs)}")
        if folder and state == "damaged":
            echo(f"  Delete {folder.parents[1]} and download it again.")
    echo(f"Models are kept in {HF_HUB_CACHE}")
    raise Exit(int(action != "list" and not is_whole))
