"""A training run's state in one inert file, so that a stopped run carries on."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save_file

from penname.errors import InputError
from penname.text.atomic import replacing

FORMAT = "1"


@dataclass
class Position:
    """How far a run has come. `validation` holds [step, loss] for each measurement."""

    step: int = 0
    seconds: float = 0.0
    validation: list[list[float]] = field(default_factory=list)


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    recipe: dict[str, Any]
    weights: dict[str, torch.nn.Parameter]
    optimizer: torch.optim.Optimizer

    def save(self, position: Position) -> None:
        tensors = {f"weight/{name}": weight.detach() for name, weight in self.weights.items()}
        for index, state in self.optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{index}/{key}": value for key, value in state.items()}
        notes = {"recipe": json.dumps(self.recipe), "position": json.dumps(asdict(position))}
        with replacing(self.path) as scratch:
            save_file(tensors, scratch, metadata={"penname_format": FORMAT, **notes})

    def restore(self) -> Position:
        """Load the saved weights and optimizer state, if there are any."""
        if not self.path.exists():
            return Position()
        state: dict[int, dict[str, torch.Tensor]] = {}
        with safe_open(self.path, "pt") as saved:
            notes = saved.metadata()
            if notes["penname_format"] != FORMAT or notes["recipe"] != json.dumps(self.recipe):
                raise InputError(
                    f"{self.path.parent} holds a run with other data, settings or format. "
                    "Repeat its command to resume it, or choose another folder."
                )
            for name in saved.offset_keys():
                kind, _, rest = name.partition("/")
                if kind == "weight":
                    self.weights[rest].data.copy_(saved.get_tensor(name))
                else:
                    index, key = rest.split("/")
                    state.setdefault(int(index), {})[key] = saved.get_tensor(name)
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": state})
        return Position(**json.loads(notes["position"]))
