"""The page, its files and the API, behind one check of who is asking."""

from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp

from penname.views.markup import render
from penname.web.access import Access
from penname.web.verbs import api

_STATIC = Path(__file__).with_name("static")
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_PROTOCOL = (
    "POST JSON with the header `Authorization: Bearer TOKEN`. The answer is JSON Lines: any number "
    "of `progress` lines, then one with the result or an `error`. Hanging up cancels the work."
)


def make_app(port: int, token: str, device: str = "auto") -> ASGIApp:
    # FastAPI's own documentation pages load scripts from elsewhere.
    app = FastAPI(title="penname", description=_PROTOCOL, docs_url=None, redoc_url=None)
    app.include_router(api(device))
    files = {file.name: file.read_text("utf-8") for file in _STATIC.iterdir()}
    files["views.css"] = render("views.css")

    @app.get("/", include_in_schema=False)
    @app.get("/{name}", include_in_schema=False)
    def static(name: str = "index.html") -> Response:
        if name not in files:
            return JSONResponse({"error": "There is no such page."}, 404)
        return Response(files[name], media_type=_TYPES[Path(name).suffix])

    @app.exception_handler(RequestValidationError)
    def invalid(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return JSONResponse({"error": f"{'.'.join(map(str, first['loc']))}: {first['msg']}"}, 422)

    return Access(app, port, token)
