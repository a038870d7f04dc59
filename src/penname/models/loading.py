"""Turning a model setting into a float32 model and its tokenizer."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoTokenizer
from transformers.utils import logging

from penname.errors import ModelError
from penname.models.adapters import adapter_folder, base_of, merge_adapter
from penname.models.hub import fetch


def load(kind: Any, setting: str, **options: Any) -> tuple[Any, Any]:
    """Load a hub name, a folder or one of our adapters as the transformers auto class `kind`."""
    try:
        folder = fetch(base_of(setting))
        with _quietly():
            model, report = kind.from_pretrained(
                folder,
                dtype=torch.float32,
                use_safetensors=True,
                trust_remote_code=False,
                output_loading_info=True,
                **options,
            )
            # "</s>" in a user's text is text, not a signal to the model.
            tokenizer = AutoTokenizer.from_pretrained(
                folder, trust_remote_code=False, split_special_tokens=True
            )
        if any(not key.startswith("pooler.") for key in report["missing_keys"]):
            raise ValueError("part of the model would be left with random weights")
        if adapter := adapter_folder(setting):
            merge_adapter(model, adapter)
    except (OSError, ValueError, KeyError, AttributeError, SafetensorError) as error:
        cause = str(error).partition("\n")[0]
        raise ModelError(f"'{setting}' cannot be loaded as {kind.__name__}: {cause}") from error
    # Callers keep to the model's length themselves; this stops a warning about their whole text.
    tokenizer.model_max_length = int(1e30)
    return model.eval().requires_grad_(False), tokenizer


@contextmanager
def _quietly() -> Iterator[None]:
    """Hide transformers' loading bar and report, and leave its settings as they were."""
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
