"""Calibrations, each tied to the exact weights that it was made for."""

import functools
import hashlib
import json
from pathlib import Path
from typing import Any

from penname import defaults
from penname.errors import ModelError
from penname.shipped import WEIGHTS
from penname.text.atomic import replacing

FORMAT = 1
_DEPENDS_ON = {
    "attribute": ("statistics", "style", "attribution", "inverter", "detector"),
    "trace": ("statistics", "inverter", "detector"),
    "detect": ("detector",),
}


def weights_hash(verb: str) -> str:
    digest = hashlib.sha256(f"{defaults.SENTENCES} {defaults.SCORER}".encode())
    for folder in _DEPENDS_ON[verb]:
        for file in sorted((WEIGHTS / folder).glob("*.safetensors")):
            digest.update(file.read_bytes())
    return digest.hexdigest()


def save_calibration(verb: str, values: dict[str, Any], folder: Path) -> None:
    record = {"format": FORMAT, "weights_sha256": weights_hash(verb), **values}
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / f"{verb}.json") as scratch:
        scratch.write_text(json.dumps(record) + "\n", "utf-8")


@functools.cache
def load_calibration(verb: str) -> dict[str, Any]:
    record: dict[str, Any] = json.loads((WEIGHTS / "calibration" / f"{verb}.json").read_bytes())
    if (record["format"], record["weights_sha256"]) != (FORMAT, weights_hash(verb)):
        raise ModelError(
            f"The calibration of {verb} belongs to other weights. Run `penname train calibration`."
        )
    return record
