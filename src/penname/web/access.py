"""Who may ask: this page, on this machine, with this run's token."""

import secrets
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_REQUEST_BYTES = 128 * 2**20
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Access:
    app: ASGIApp
    port: int
    token: str

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = self.app
        if scope["type"] == "http" and (refusal := self._refusal(scope)):
            answer = JSONResponse({"error": refusal[1]}, refusal[0])
        await answer(scope, receive, with_headers)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        own = [f"{name}:{self.port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")]
        if headers.get("host") not in own:
            return 403, "Use the address that `penname serve` printed."
        if headers.get("origin") not in (None, *(f"http://{host}" for host in own)):
            return 403, "Another site may not use this page."
        if scope["method"] in ("GET", "HEAD"):
            return None
        given = headers.get("authorization", "").encode()
        if not secrets.compare_digest(given, f"Bearer {self.token}".encode()):
            return (
                401,
                "The token is missing or old. Open the address that `penname serve` printed.",
            )
        if "transfer-encoding" in headers:
            return 411, "Send a Content-Length."
        if int(headers.get("content-length", 0)) > MOST_REQUEST_BYTES:
            return 413, f"The request is over {MOST_REQUEST_BYTES >> 20} MB. Use the command line."
        return None
