"""The routes."""

import asyncio
import json
from dataclasses import asdict
from importlib.metadata import version
from typing import Any, Literal

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, ConfigDict, Field

from lisa_tf.corpus import Columns
from lisa_tf.corpus.propbank.meanings import load_meanings
from lisa_tf.corpus.results import to_result
from lisa_tf.documents.document import Document, sentences_of
from lisa_tf.documents.inputs import to_documents
from lisa_tf.errors import LisaError
from lisa_tf.labeler import Labeler
from lisa_tf.labeler.filters import frame_filter
from lisa_tf.server.limits import MAX_BYTES, Limits
from lisa_tf.server.queue import Batcher
from lisa_tf.server.tf_serving_api import Annotated, Texts, to_outputs
from lisa_tf.views.event_table import EventTable
from lisa_tf.views.event_writers import format_csv
from lisa_tf.views.html import template

_MAX_ITEMS = 10_000
_ONLY_ITSELF = (
    "default-src 'none'; connect-src 'self'; img-src data:; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'"
)


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class LabelRequest(_Strict):
    """Sentences: each a string, a list of words, or an object with `text` or `words`."""

    items: list[str | list[str] | dict[str, Any]] = Field(
        max_length=_MAX_ITEMS, examples=[["Mia fed the cat."]]
    )
    split: bool = Field(False, description="Divide each text into sentences.")
    kinds: list[Literal["verb", "noun", "adjective", "other"]] | None = None
    drop_empty: bool = False


class EventsRequest(_Strict):
    """Documents: each a string, or an object with `text` and `id`."""

    documents: list[str | dict[str, Any]] = Field(
        max_length=_MAX_ITEMS, examples=[[{"id": "d1", "text": "Mia fed the cat."}]]
    )
    format: Literal["json", "csv"] = "json"


class _Text(_Strict):
    text: str


class _Predict(BaseModel):
    signature_name: Literal["describe", "find_words", "annotated"]
    inputs: Annotated | Texts


def make_app(labeler: Labeler, columns: Columns | None = None) -> FastAPI:
    """Returns the ASGI application that serves `labeler`."""
    # FastAPI's own pages of documentation would load scripts from other sites.
    app = FastAPI(title="lisa_tf", version=version("lisa_tf"), docs_url=None, redoc_url=None)
    app.add_middleware(Limits)
    app.add_exception_handler(LisaError, _explain)
    app.add_exception_handler(RequestValidationError, _explain)
    batcher, meanings = Batcher(labeler), load_meanings()

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers as long as the server runs, however full its queue is."""
        return {"status": "ok"}

    @app.post("/label")
    async def label(request: LabelRequest) -> Response:
        """Returns `results`, as `lisa predict --format jsonl` writes them."""
        select = frame_filter(request.kinds, request.drop_empty)
        sentences = labeler.tokenize(request.items, request.split)
        return await batcher.run(
            sentences, lambda answers: _json(results=[to_result(select(a)) for a in answers])
        )

    @app.post("/events")
    async def events(request: EventsRequest) -> Response:
        """Returns `events`, as `lisa events` writes them, and any sentences' `errors`; or CSV."""

        def finish(documents: list[Document]) -> Response:
            rows = EventTable(documents, meanings).rows(arguments=request.format == "json")
            if request.format == "csv":
                table = "".join(format_csv(rows)).encode(errors="replace")
                return Response(table, media_type="text/csv")
            answers = sentences_of(documents)
            errors = [{"id": a.id, "start": a.start, "error": a.error} for a in answers if a.error]
            return _json(events=list(rows), errors=errors)

        return await batcher.run_documents(labeler.split(to_documents(request.documents)), finish)

    @app.post("/v1/models/{name}:predict", include_in_schema=False)
    async def predict(name: str, request: _Predict) -> Response:
        inputs, labels_roles = request.inputs, labeler.abilities.labels_roles
        if isinstance(inputs, Annotated):
            return await batcher.run(
                inputs.sentences(), lambda done: _json(outputs=to_outputs(done, labels_roles))
            )
        if request.signature_name == "find_words":
            found = await asyncio.to_thread(labeler.backend.find_words, inputs.text)
            return _json(outputs={"spans": [" ".join(f"{a}-{b}" for a, b in row) for row in found]})
        facts = {"abilities": asdict(labeler.abilities), "columns": asdict(columns or Columns())}
        return _json(outputs={key: [json.dumps(value)] for key, value in facts.items()})

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        html = template("try.html").render(limit=MAX_BYTES)
        return HTMLResponse(html, headers={"Content-Security-Policy": _ONLY_ITSELF})

    @app.post("/preview", include_in_schema=False)
    async def preview(request: _Text) -> Response:
        def finish(documents: list[Document]) -> Response:
            rows = list(EventTable(documents, meanings).rows())
            results = map(to_result, sentences_of(documents))
            return _json(
                events=template("events.html").render(events=rows),
                frames=template("sentences.html").render(results=results, meanings=meanings),
                csv="".join(format_csv(rows)),
            )

        return await batcher.run_documents(labeler.split(to_documents([request.text])), finish)

    return app


def _json(status: int = 200, /, **content: Any) -> Response:
    """It is written as ASCII, so that even a lone surrogate in a user's text can be sent back."""
    return Response(json.dumps(content), status, media_type="application/json")


async def _explain(_: Request, error: Exception) -> Response:
    if not isinstance(error, RequestValidationError):
        return _json(400, error=" ".join(str(error).split("\n")))
    faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:3])
    return _json(422, error=f"{'; '.join(faults)}. Send JSON as /openapi.json describes it.")
