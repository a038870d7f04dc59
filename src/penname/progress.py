"""Notices and progress bars, always on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

# Called with the amount done so far and the total.
Report = Callable[[float, float], None]


def silent(done: float, total: float) -> None:
    """The default `Report` of library functions."""


@contextmanager
def progress_bar(title: str) -> Iterator[Report]:
    """A bar that shows on a terminal only, and leaves nothing behind."""
    hidden = not stderr.is_terminal
    with Progress(console=stderr, transient=True, redirect_stdout=False, disable=hidden) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
