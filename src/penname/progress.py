"""Notices and progress bars, always on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rich.console import Console
from rich.progress import Progress

stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
_notices: ContextVar[list[str] | None] = ContextVar("notices", default=None)

# Called with the amount done so far and the total.
Report = Callable[[float, float], None]


def notice(message: str) -> None:
    """Tell the user of something that was passed over."""
    stderr.print(message)
    if (collected := _notices.get()) is not None:
        collected.append(message)


@contextmanager
def collecting_notices() -> Iterator[list[str]]:
    """For a page or a report, whose reader does not see standard error."""
    collected: list[str] = []
    token = _notices.set(collected)
    try:
        yield collected
    finally:
        _notices.reset(token)


def silent(done: float, total: float) -> None:
    """The default `Report` of library functions."""


@contextmanager
def progress_bar(title: str) -> Iterator[Report]:
    """A bar that shows on a terminal only, and leaves nothing behind."""
    hidden = not stderr.is_terminal
    with Progress(console=stderr, transient=True, redirect_stdout=False, disable=hidden) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
