"""Our trained adapters: PEFT's own files, plus a versioned record of how each was made."""

import hashlib
import json
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file

from penname.errors import ModelError
from penname.models.hub import Source
from penname.models.tensors import load_tensors
from penname.shipped import WEIGHTS
from penname.text.atomic import replacing

FORMAT = 1
RECORD = "penname.json"
TENSORS = "adapter_model.safetensors"
HEAD = "head.safetensors"


def adapter_folder(setting: str) -> Path | None:
    """The folder of the adapter that a model setting names, if it names one."""
    shipped = [WEIGHTS / setting] if setting.isidentifier() else []
    return next((path for path in [*shipped, Path(setting)] if (path / RECORD).is_file()), None)


def read_record(folder: Path) -> dict[str, Any]:
    record: dict[str, Any] = json.loads((folder / RECORD).read_text("utf-8"))
    if record["format"] != FORMAT:
        raise ModelError(f"{folder} has format {record['format']}, not {FORMAT}. Upgrade penname.")
    return record


def adapter_hash(setting: str) -> str:
    """Of the weights of one of our adapters. Any other model goes by its name."""
    folder = adapter_folder(setting)
    files = (
        [folder / name for name in (TENSORS, HEAD) if (folder / name).exists()] if folder else []
    )
    return hashlib.sha256(b"".join(map(Path.read_bytes, files)) or setting.encode()).hexdigest()


def base_of(setting: str) -> Source:
    """The whole model that a setting names, or that its adapter was trained on."""
    if folder := adapter_folder(setting):
        record = read_record(folder)
        return Source(record["base"], record["revision"])
    return Source.parse(setting)


def merge_adapter(model: torch.nn.Module, folder: Path) -> None:
    """Add the adapter into the model's weights. Importing PEFT for this would cost seconds."""
    config = json.loads((folder / "adapter_config.json").read_text("utf-8"))
    tensors = load_file(folder / TENSORS)
    for key in (key for key in tensors if key.endswith(".lora_A.weight")):
        name = key.removeprefix("base_model.model.").replace(".lora_A", "")
        down, up = tensors[key].float(), tensors[key.replace("lora_A", "lora_B")].float()
        # Not in place: writing to a mapped file copies it one small page at a time.
        weight = model.get_parameter(name)
        weight.data = weight.data.addmm(up, down, alpha=config["lora_alpha"] / config["r"])


def load_head(head: torch.nn.Module, folder: Path) -> None:
    head.load_state_dict({name: torch.tensor(w) for name, w in load_tensors(folder / HEAD).items()})


def save_adapter(model: Any, folder: Path, record: dict[str, Any]) -> None:
    """Write a PEFT model's adapter in half precision. The record, last, marks it as whole."""
    weights = {
        name.replace(".default", ""): weight.detach().half().cpu()
        for name, weight in model.named_parameters()
        if ".lora_" in name
    }
    with replacing(folder / TENSORS) as scratch:
        save_file(weights, scratch, metadata={"format": "pt"})
    config = model.peft_config["default"]
    config.base_model_name_or_path, config.revision = record["base"], record["revision"]
    config.save_pretrained(str(folder))
    with replacing(folder / RECORD) as scratch:
        scratch.write_text(json.dumps({"format": FORMAT, **record}, indent=2) + "\n", "utf-8")
