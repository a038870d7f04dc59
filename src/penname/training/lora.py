"""Putting a LoRA adapter on a pretrained model, and saving it once it is trained."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from accelerate import PartialState
from peft import LoraConfig, PeftModel, get_peft_model
from peft.helpers import disable_input_dtype_casting

from penname.models.adapters import HEAD, adapter_folder, base_of, read_record, save_adapter
from penname.models.hardware import pick_device
from penname.models.hub import fetch
from penname.models.loading import load
from penname.models.tensors import save_tensors
from penname.training.trainer import Budget, Job, fit


def with_adapter(
    kind: Any,
    base: str,
    rank: int,
    seed: int,
    alpha: int | None = None,
    dropout: float = 0.0,
    **options: Any,
) -> tuple[Any, Any]:
    """The model with an adapter on every linear layer, and its tokenizer.

    The adapter is fresh, unless `base` is itself one of ours: then training carries on from it.
    """
    # On a CPU, the fused attention's backward pass is the slower one.
    model, tokenizer = load(kind, str(fetch(base_of(base))), attn_implementation="eager", **options)
    torch.manual_seed(seed)
    if folder := adapter_folder(base):
        return PeftModel.from_pretrained(model, folder, is_trainable=True), tokenizer
    config = LoraConfig(
        r=rank, lora_alpha=alpha or rank, lora_dropout=dropout, target_modules="all-linear"
    )
    return get_peft_model(model, config), tokenizer


def fit_adapter(job: Job, budget: Budget, out: Path, device: str) -> None:
    """Train, and save the adapter with the exact base that it belongs to, and any head on it."""
    with disable_input_dtype_casting(job.model):
        position = fit(job, budget, out, pick_device(device))
    if not PartialState().is_main_process:
        return
    if head := getattr(job.model, "head", None):
        save_tensors(out / HEAD, {k: w.half().cpu().numpy() for k, w in head.state_dict().items()})
    source = base_of(job.recipe["base"])
    folder = fetch(source)
    base: dict[str, Any]
    if Path(source.name).is_dir():
        base = {"base": str(folder.resolve()), "revision": None}
    else:
        base = {"base": source.name, "revision": folder.name}
    if earlier := adapter_folder(job.recipe["base"]):
        base["earlier"] = read_record(earlier)
    adapted = next(part for part in job.model.modules() if isinstance(part, PeftModel))
    save_adapter(adapted, out, job.recipe | base | asdict(budget) | {"run": asdict(position)})
