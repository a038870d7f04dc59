"""Preparing batches in other processes. One core cannot keep a GPU busy."""

from collections.abc import Callable, Iterator

from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from penname.training.trainer import Batch

# From a seed, endless batches.
Stream = Callable[[int], Iterator[Batch]]

_BATCHES_AHEAD = 16
_SEEDS_APART = 1000


class _Streams(IterableDataset[Batch]):
    def __init__(self, stream: Stream, seed: int) -> None:
        self.stream, self.seed = stream, seed

    def __iter__(self) -> Iterator[Batch]:
        return self.stream(self.seed + _SEEDS_APART * getattr(get_worker_info(), "id", 0))


def fed(stream: Stream, seed: int, feeders: int) -> Iterator[Batch]:
    """The batches of so many processes in turn, each with a seed of its own."""
    if not feeders:
        yield from stream(seed)
        return
    yield from DataLoader(
        _Streams(stream, seed),
        batch_size=None,
        num_workers=feeders,
        prefetch_factor=_BATCHES_AHEAD,
        # A stream holds the whole corpus, and cannot be pickled.
        multiprocessing_context="fork",
    )
