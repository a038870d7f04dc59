"""`penname serve`"""

from typing import Annotated

from typer import Option

from penname.cli.options import Device


def serve(
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 0,
    device: Device = "auto",
) -> None:
    """Start a page on this machine, to review a rewrite or look into a text. It stores nothing."""
    from penname.web.serving import LocalServer

    server = LocalServer(port, device)
    print(f"Open {server.address}\nPress Ctrl-C to stop.", flush=True)
    server.serve_until_stopped()
