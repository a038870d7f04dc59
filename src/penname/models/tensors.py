"""Small learnt tables, stored inert and with a format version."""

from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save_file

from penname.errors import ModelError
from penname.text.atomic import replacing

FORMAT = "1"


def save_tensors(path: Path, tensors: dict[str, NDArray[Any]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as scratch:
        save_file(tensors, scratch, metadata={"penname_format": FORMAT})


def load_tensors(path: Path) -> dict[str, NDArray[Any]]:
    with safe_open(path, "np") as saved:
        if (found := saved.metadata()["penname_format"]) != FORMAT:
            raise ModelError(f"{path} has format {found}, not {FORMAT}. Upgrade penname.")
        return {name: saved.get_tensor(name) for name in saved.offset_keys()}
