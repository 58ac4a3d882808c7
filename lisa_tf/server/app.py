"""The application, and the routes of its JSON API."""

from collections.abc import Collection, Iterator, Sequence
from importlib.metadata import version
from typing import Any, Literal

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field

from lisa_tf.corpus import Columns
from lisa_tf.corpus.propbank.meanings import load_meanings
from lisa_tf.corpus.results import to_result
from lisa_tf.documents.document import Document, sentences_of
from lisa_tf.documents.inputs import to_documents
from lisa_tf.errors import LisaError
from lisa_tf.labeler import Labeler
from lisa_tf.labeler.filters import frame_filter
from lisa_tf.server.hosts import KnownHosts
from lisa_tf.server.limits import Limits
from lisa_tf.server.page_routes import page_routes
from lisa_tf.server.replies import explain, json_reply
from lisa_tf.server.scheduler import Scheduler
from lisa_tf.server.tf_serving_routes import tf_serving_routes
from lisa_tf.views.event_table import EventTable
from lisa_tf.views.event_writers import format_csv

_MAX_ITEMS = 10_000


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


def make_app(
    labeler: Labeler, columns: Columns | None = None, hosts: Collection[str] | None = ()
) -> FastAPI:
    """Returns the ASGI application that serves `labeler`.

    Args:
        columns: The layout of the files that the model was trained on.
        hosts: The names that it answers to, besides this machine's own; `None` for any.
    """
    # FastAPI's own pages of documentation would load scripts from other sites.
    app = FastAPI(title="lisa_tf", version=version("lisa_tf"), docs_url=None, redoc_url=None)
    app.add_middleware(Limits)
    if hosts is not None:
        app.add_middleware(KnownHosts, names=hosts)
    app.add_exception_handler(LisaError, explain)
    app.add_exception_handler(RequestValidationError, explain)
    scheduler, meanings = Scheduler(labeler), load_meanings()

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers as long as the server runs, however full its queue is."""
        return {"status": "ok"}

    @app.post("/label")
    async def label(request: LabelRequest, http: Request) -> Response:
        """Returns `results`, as `lisa predict --format jsonl` writes them."""
        select = frame_filter(request.kinds, request.drop_empty)
        sentences = labeler.tokenize(request.items, request.split)
        tokenized = await scheduler.in_thread(lambda: list(sentences), len(await http.body()))
        answers = await scheduler.label(tokenized)
        return await scheduler.in_thread(
            lambda: json_reply({"results": [to_result(select(answer)) for answer in answers]})
        )

    @app.post("/events")
    async def events(request: EventsRequest, http: Request) -> Response:
        """Returns `events`, as `lisa events` writes them, and any sentences' `errors`; or CSV."""
        labelled = scheduler.label_documents(
            to_documents(request.documents), len(await http.body())
        )
        documents = [document async for window in labelled for document in window]
        reply = _events_as_csv if request.format == "csv" else _events_as_json
        return await scheduler.in_thread(lambda: reply(EventTable(documents, meanings), documents))

    app.include_router(page_routes(scheduler, meanings))
    app.include_router(tf_serving_routes(labeler, scheduler, columns or Columns()))
    return app


def _events_as_json(table: EventTable, documents: Sequence[Document]) -> Response:
    errors = [{key: row[key] for key in ("id", "start", "error")} for row in _errors(documents)]
    return json_reply({"events": list(table.rows(arguments=True)), "errors": errors})


def _events_as_csv(table: EventTable, documents: Sequence[Document]) -> Response:
    """CSV has no place for a remark, so a sentence that was not labelled gets a row of its own."""
    errors = list(_errors(documents))
    columns = (*table.columns, "error") if errors else table.columns
    blank = dict.fromkeys(columns)
    lines = format_csv((blank | row for row in (*table.rows(), *errors)), columns)
    headers = {"Unlabelled-Sentences": str(len(errors))}
    return Response("".join(lines).encode(errors="replace"), media_type="text/csv", headers=headers)


def _errors(documents: Sequence[Document]) -> Iterator[dict[str, Any]]:
    for one in sentences_of(documents):
        if one.error:
            yield {"id": one.id, "start": one.start, "text": one.text, "error": one.error}
