"""The page's server, on loopback only and with a token that lasts one run."""

import secrets
import socket

import uvicorn

from penname.web.app import make_app


class LocalServer(uvicorn.Server):
    def __init__(self, port: int = 0, device: str = "auto") -> None:
        self.listener = socket.create_server(("127.0.0.1", port))
        self.port: int = self.listener.getsockname()[1]
        self.token = secrets.token_urlsafe(24)
        # A browser never sends the part after "#", so no log or Referer can hold the token.
        self.address = f"http://127.0.0.1:{self.port}/#{self.token}"
        super().__init__(
            uvicorn.Config(
                make_app(self.port, self.token, device),
                log_config=None,
                access_log=False,
                server_header=False,
                timeout_graceful_shutdown=2,
            )
        )

    def serve_until_stopped(self) -> None:
        self.run([self.listener])
