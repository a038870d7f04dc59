"""The one training loop: any model, any loss, a time budget, and resumption."""

import itertools
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.utils import send_to_device

from penname.models.hardware import has_fast_bfloat16
from penname.progress import progress_bar, stderr
from penname.training.checkpoint import Checkpoint, Position

Batch = dict[str, torch.Tensor]
_WARM_UP = 0.03
_CHECKPOINT_SECONDS = 300
_CHECKPOINT_STEPS = 1000


@dataclass(frozen=True)
class Job:
    """What to train. `batches` is endless, and the same each time, for resumption."""

    model: torch.nn.Module
    loss: Callable[[torch.nn.Module, Batch], torch.Tensor]
    batches: Iterable[Batch]
    validation: Sequence[Batch]
    recipe: dict[str, Any]
    # Adam's epsilon. A larger one slows the weights whose gradients are rare and faint.
    damping: float = 1e-8


@dataclass(frozen=True)
class Budget:
    """When to stop. The learning rate falls to zero as the nearer limit is reached."""

    minutes: float
    steps: int | None = None
    learning_rate: float = 1e-3

    def spent(self, position: Position) -> float:
        by_steps = position.step / self.steps if self.steps else 0.0
        return max(position.seconds / 60 / self.minutes, by_steps)

    def rate(self, position: Position) -> float:
        spent = self.spent(position)
        return self.learning_rate * min(spent / _WARM_UP + 0.01, (1 - spent) / (1 - _WARM_UP))


def fit(job: Job, budget: Budget, folder: Path, device: torch.device) -> Position:
    """Train the job's unfrozen weights in place, carrying on from the folder's checkpoint."""
    # A batch with no style vector leaves the projector unused.
    sharing = DistributedDataParallelKwargs(find_unused_parameters=True)
    accelerator = Accelerator(cpu=device.type == "cpu", kwargs_handlers=[sharing])
    processes = accelerator.num_processes
    reduced = has_fast_bfloat16(accelerator.device)
    for weight in job.model.parameters():
        # Frozen weights are cast once here, where autocast would cast them at every step.
        if reduced and not weight.requires_grad:
            weight.data = weight.data.bfloat16()
    model = accelerator.prepare(job.model)
    weights = {name: w for name, w in job.model.named_parameters() if w.requires_grad}
    optimizer = torch.optim.AdamW(weights.values(), betas=(0.9, 0.99), eps=job.damping, fused=True)
    folder.mkdir(parents=True, exist_ok=True)
    checkpoint = Checkpoint(folder / "checkpoint.safetensors", job.recipe, weights, optimizer)
    position = checkpoint.restore()

    def set_dropout(is_on: bool) -> None:
        # On a CPU random masks are costly, so there only the adapter's own are drawn.
        for name, part in job.model.named_modules():
            part.training = is_on and ("lora_dropout" in name or accelerator.device.type != "cpu")

    def loss_on(batch: Batch) -> torch.Tensor:
        with torch.autocast(accelerator.device.type, torch.bfloat16, enabled=reduced):
            return job.loss(model, send_to_device(batch, accelerator.device))

    def validate_and_save() -> None:
        set_dropout(False)
        with torch.no_grad():
            loss = sum(loss_on(batch).item() for batch in job.validation) / len(job.validation)
        set_dropout(True)
        position.validation.append([position.step, round(loss, 4)])
        if not accelerator.is_main_process:
            return
        checkpoint.save(position)
        stderr.print(
            f"step {position.step}, {position.seconds / 60:.1f} min: validation loss {loss:.3f}"
        )

    if budget.spent(position) >= 1:
        return position
    validate_and_save()
    saved_at = position.seconds
    with progress_bar("Training") as report:
        batches = itertools.islice(job.batches, accelerator.process_index, None, processes)
        # A resumed run passes over the batches that it has seen.
        next(itertools.islice(batches, position.step, position.step), None)
        while budget.spent(position) < 1:
            started = time.monotonic()
            optimizer.param_groups[0]["lr"] = budget.rate(position)
            accelerator.backward(loss_on(next(batches)))
            accelerator.clip_grad_norm_(weights.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            position.step += 1
            # Every process keeps the same clock, so that all stop at the same step.
            took = torch.tensor(time.monotonic() - started, device=accelerator.device)
            position.seconds += float(accelerator.reduce(took, "mean"))
            report(budget.spent(position), 1)
            is_due = position.seconds - saved_at >= _CHECKPOINT_SECONDS
            if is_due or not position.step % _CHECKPOINT_STEPS:
                validate_and_save()
                saved_at = position.seconds
    validate_and_save()
    return position
