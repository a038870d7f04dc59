"""The API. Each call carries all that it needs, so the server keeps nothing."""

import base64
from dataclasses import replace
from typing import Any

from fastapi import APIRouter
from starlette.responses import StreamingResponse

import penname
from penname.errors import InputError
from penname.obfuscation.cleaning import cleaned
from penname.obfuscation.review import Piece, pieces, wording
from penname.progress import Report
from penname.text.corpora import readable_by_id
from penname.text.drafts import document_of, output_suffix, written
from penname.text.spans import Span
from penname.views.fields import json_fields
from penname.views.markup import changed, view
from penname.views.phrases import file_summary
from penname.web import bodies
from penname.web.jobs import Answer, streamed


def api(device: str) -> APIRouter:
    router = APIRouter(prefix="/api", default_response_class=StreamingResponse)

    @router.post("/audit")
    def audit(body: bodies.Audit) -> StreamingResponse:
        """The writer's rank and giveaways, with any `edits` made first."""

        def work(report: Report) -> Answer:
            text = penname.apply_edits(body.document.row().text, body.edits)
            crowd = bodies.authors_in(body.crowd) if body.crowd else None
            result = penname.audit(text, bodies.texts_in(body.me), crowd=crowd, device=device)
            return _shown("audit", text, result) | {"risk": view("risk", text, result)}

        return streamed(work)

    @router.post("/obfuscate")
    def obfuscate(body: bodies.Rewrite) -> StreamingResponse:
        """The rewrite, and its `pieces` for review."""
        return streamed(lambda report: _rewritten(body, device, report))

    @router.post("/download")
    def download(body: bodies.Edited) -> StreamingResponse:
        """The document with `edits` made and its history removed: `name`, `data` and `summary`."""

        def work(report: Report) -> Answer:
            suffix = output_suffix(row := body.document.row())
            file = written(row, body.edits, suffix)
            data = base64.b64encode(file.data).decode()
            return {"name": f"document{suffix}", "data": data, "summary": file_summary(file)}

        return streamed(work)

    @router.post("/detect")
    def detect(body: bodies.Text) -> StreamingResponse:
        """Human, machine-written or paraphrased."""

        def work(report: Report) -> Answer:
            text = body.document.row().text
            return _shown("detect", text, penname.detect(text, device=device))

        return streamed(work)

    @router.post("/invert")
    def invert(body: bodies.Invert) -> StreamingResponse:
        """A paraphrase's likely original."""

        def work(report: Report) -> Answer:
            text = body.document.row().text
            return _shown(
                "invert", text, penname.invert(text, body.n, device=device, report=report)
            )

        return streamed(work)

    @router.post("/attribute")
    def attribute(body: bodies.Attribute) -> StreamingResponse:
        """Which of the candidates wrote the text, if any did."""

        def work(report: Report) -> Answer:
            text, authors = body.document.row().text, bodies.authors_in(body.candidates)
            return _shown("attribute", text, penname.attribute(text, authors, device=device))

        return streamed(work)

    @router.post("/trace")
    def trace(body: bodies.Trace) -> StreamingResponse:
        """The passages that came from the sources."""

        def work(report: Report) -> Answer:
            text = body.document.row().text
            sources, _ = readable_by_id(bodies.corpus_of(body.sources))
            return _shown("trace", text, penname.trace(text, sources, device=device))

        return streamed(work)

    return router


def _shown(verb: str, text: str, result: Any) -> Answer:
    return {"result": json_fields(result), "html": view(verb, text, result)}


def _rewritten(body: bodies.Rewrite, device: str, report: Report) -> Answer:
    draft = document_of(body.document.row())
    if only := body.only:
        if not 0 <= only.start < only.end <= len(draft.text):
            raise InputError("The stretch lies outside the text.")
        inside = (Span(max(a, only.start), min(b, only.end)) for a, b in draft.runs)
        draft = replace(draft, runs=tuple(run for run in inside if run.start < run.end))
    result = penname.obfuscate(
        draft,
        me=[*bodies.texts_in(body.me), *body.avoid],
        strength=body.strength,
        keep=body.keep,
        redact=body.redact,
        device=device,
        report=report,
    )
    cleaning = cleaned(draft, body.keep, redact=body.redact, typography=True).edits
    found = pieces(draft.text, result, cleaning)
    if only:
        own, new = (wording(draft.text, only, edits) for edits in (cleaning, result.edits))
        found = [Piece(*only, own, new, None)]
    return {
        "result": json_fields(result),
        "pieces": [json_fields(piece) | {"html": changed(piece.own, piece.new)} for piece in found],
    }
