"""Finding a model's files. The network is used once, and only after saying so."""

import contextlib
from pathlib import Path
from typing import Any, NamedTuple

from huggingface_hub import snapshot_download
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import disable_progress_bars  # type: ignore[attr-defined]

from penname.errors import ModelError
from penname.progress import stderr

# Inert files only: no pickled weights and no code.
FILES = ["*.json", "*.jinja", "merges.txt", "vocab.txt", "*.model", "model*.safetensors"]


class Source(NamedTuple):
    """A hub name or a folder, and the hub revision if one is pinned."""

    name: str
    revision: str | None = None

    @classmethod
    def parse(cls, setting: str) -> Source:
        """Read `name`, `name@revision` or a folder."""
        name, _, revision = setting.partition("@")
        return cls(setting) if Path(setting).is_dir() else cls(name, revision or None)


def cached(source: Source) -> Path | None:
    """The folder that holds the model, if it is on this machine."""
    if Path(source.name).is_dir():
        return Path(source.name)
    with contextlib.suppress(FileNotFoundError, HFValidationError):
        folder = Path(snapshot_download(**_wanted(source), local_files_only=True))
        if any(folder.glob("*.safetensors")):
            return folder
    return None


def fetch(source: Source) -> Path:
    """The folder that holds the model, downloaded first if it is not on this machine."""
    try:
        return cached(source) or _download(source.name, _wanted(source))
    except ModelError:
        raise
    except Exception as error:  # The hub client passes on its HTTP library's errors as they are.
        raise ModelError(
            f"The model '{source.name}' is not on this machine and could not be downloaded "
            f"({type(error).__name__}). Check the name and the connection, or give a folder."
        ) from error


def _wanted(source: Source) -> dict[str, Any]:
    patterns = {"allow_patterns": FILES, "ignore_patterns": "*/*"}
    return {"repo_id": source.name, "revision": source.revision, **patterns}


def _download(name: str, wanted: dict[str, Any]) -> Path:
    with disable_progress_bars():
        files = snapshot_download(**wanted, dry_run=True)
    if not any(file.filename.endswith(".safetensors") for file in files):
        raise ModelError(f"'{name}' has no safetensors weights, the only kind that penname loads.")
    megabytes = sum(file.file_size for file in files if file.will_download) / 1e6
    stderr.print(f"Downloading the model {name} ({megabytes:,.0f} MB), once. No text is sent.")
    return Path(snapshot_download(**wanted))
