"""One job at a time, with its progress sent as it comes. Hanging up cancels it."""

import asyncio
import json
import threading
from collections.abc import AsyncIterator, Callable
from typing import Any

from starlette.responses import StreamingResponse
from torch.nn.modules.module import register_module_forward_pre_hook

from penname.errors import PennameError
from penname.progress import Report, collecting_notices

Answer = dict[str, Any]
# The models are shared, and one job already uses every core.
_TURN = threading.Lock()


class _Cancelled(BaseException):
    """Not an Exception, so that no library takes it for a fault of its own."""


def streamed(work: Callable[[Report], Answer]) -> StreamingResponse:
    return StreamingResponse(_lines(work), media_type="application/x-ndjson")


async def _lines(work: Callable[[Report], Answer]) -> AsyncIterator[str]:
    loop, gone = asyncio.get_running_loop(), threading.Event()
    messages: asyncio.Queue[Answer] = asyncio.Queue()

    def send(message: Answer) -> None:
        if not gone.is_set():
            loop.call_soon_threadsafe(messages.put_nowait, message)

    threading.Thread(target=_run, args=(work, send, gone), daemon=True).start()
    try:
        while "progress" in (message := await messages.get()):
            yield json.dumps(message) + "\n"
        yield json.dumps(message) + "\n"
    finally:
        gone.set()


def _run(
    work: Callable[[Report], Answer], send: Callable[[Answer], None], gone: threading.Event
) -> None:
    def stop_if_gone(*_: object) -> None:
        if gone.is_set():
            raise _Cancelled

    # Every model's every layer checks, so a job stops at once whatever it is doing.
    with _TURN, register_module_forward_pre_hook(stop_if_gone), collecting_notices() as notices:
        try:
            stop_if_gone()
            send(work(lambda done, total: send({"progress": done / total})) | {"notices": notices})
        except (PennameError, OSError) as error:
            send({"error": str(error)})
        except Exception as error:
            # Its message might quote the text, and a traceback would go to a log.
            send({"error": f"penname failed ({type(error).__name__}). Try the command line."})
        except _Cancelled:
            pass
