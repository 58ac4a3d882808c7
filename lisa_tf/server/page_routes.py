"""The page, and the two routes that its scripts call. They are no part of the public API.

Each route takes a file or a text as its body, and answers with a stream of JSON objects, one to a
line. `{"progress": ...}` comes several times a second, so the page can tell slow work from a
server that hangs. The last line is `{"end": true}` or `{"error": ...}`.
"""

import asyncio
import json
import logging
import threading
from collections import deque
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import HTMLResponse, StreamingResponse

from lisa_tf.corpus.propbank.meanings import Meanings
from lisa_tf.corpus.sentence import Sentence
from lisa_tf.documents.document import Document
from lisa_tf.documents.readers import source_of
from lisa_tf.documents.tables import Selection
from lisa_tf.errors import LisaError
from lisa_tf.server.limits import MAX_UPLOAD_BYTES, UPLOAD_ROUTES
from lisa_tf.server.scheduler import Scheduler
from lisa_tf.server.uploads import Upload, check_size, describe_columns, describe_error, read_upload
from lisa_tf.views.event_page import describe_documents, describe_table, format_served_page
from lisa_tf.views.event_table import EventTable

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_REPORTS = 0.25
_BINARY = "application/octet-stream"


@dataclass
class _Progress:
    """In characters. The total is 0 while the file is still being read."""

    done: int = 0
    total: int = 0

    def add(self, sentences: list[Sentence]) -> None:
        self.done += sum(len(sentence.text or "") + 1 for sentence in sentences)

    def line(self) -> str:
        return _line(progress=min(self.done / self.total, 1) if self.total else None)


async def _read_body(request: Request) -> bytes:
    """A browser lets no other site send this type of content without the server's consent."""
    if request.headers.get("content-type") != _BINARY:
        raise LisaError(f"the Content-Type is not {_BINARY}", "Programs should call /events.")
    return await request.body()


_Body = Annotated[bytes, Depends(_read_body)]


def page_routes(scheduler: Scheduler, meanings: Meanings) -> APIRouter:
    """Returns the routes. They write nothing to disk, and hold nothing once they have answered."""
    router = APIRouter(include_in_schema=False)

    @router.get("/")
    async def page() -> Response:
        headers = {"Content-Security-Policy": "frame-ancestors 'self'"}  # The page has the rest.
        return HTMLResponse(format_served_page(MAX_UPLOAD_BYTES), headers=headers)

    @router.post(f"{UPLOAD_ROUTES}columns")
    async def columns(body: _Body, name: str, encoding: str = "utf-8") -> Response:
        async def lines() -> AsyncIterator[str]:
            source = source_of(name, body, encoding=encoding)
            yield _line(columns=await scheduler.in_thread(partial(describe_columns, source)))

        return _stream(lines(), _Progress())

    @router.post(f"{UPLOAD_ROUTES}events")
    async def events(
        body: _Body,
        keep: Annotated[list[str], Query(default_factory=list)],
        name: str | None = None,
        encoding: str = "utf-8",
        column: str | None = None,
    ) -> Response:
        """With no `name`, the body is text that was pasted."""
        progress = _Progress()

        async def read() -> Upload:
            if name is None:
                text = body.decode(errors="replace")
                check_size(len(text))
                return Upload([Document(0, text)])
            source, cancelled = source_of(name, body, encoding=encoding), threading.Event()
            try:
                selection = Selection(column, keep=tuple(keep))
                return await scheduler.in_thread(partial(read_upload, source, selection, cancelled))
            finally:
                cancelled.set()

        async def lines() -> AsyncIterator[str]:
            upload = await read()
            progress.total = sum(len(document.text) for document in upload.documents)
            # One table sees all the documents, since it numbers the rows across a long one's parts.
            labelled: deque[Document] = deque()
            table = EventTable(iter(labelled.popleft, None), meanings, keep)
            descriptions = describe_documents(table)

            def write(window: list[Document]) -> str:
                labelled.extend(window)
                return "".join(_line(document=next(descriptions)) for _ in window)

            yield _line(table=describe_table(table, upload.problems))
            windows = scheduler.label_documents(upload.documents, progress.total, progress.add)
            async for window in windows:
                yield await scheduler.in_thread(partial(write, window)) + progress.line()

        return _stream(lines(), progress)

    return router


def _stream(lines: AsyncIterator[str], progress: _Progress) -> Response:
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}  # Or nginx holds lines back.
    return StreamingResponse(_reporting(lines, progress), 200, headers, "application/x-ndjson")


async def _reporting(lines: AsyncIterator[str], progress: _Progress) -> AsyncIterator[str]:
    """Yields the lines, the progress while it waits for each, and then how the work ended."""
    try:
        while True:
            coming = asyncio.ensure_future(anext(lines, None))
            try:
                while not (await asyncio.wait([coming], timeout=_SECONDS_BETWEEN_REPORTS))[0]:
                    yield progress.line()
            finally:
                coming.cancel()
            if (line := coming.result()) is None:
                break
            yield line
    except LisaError as error:
        yield _line(error=describe_error(error))
    except Exception:
        logger.exception("A request from the page failed.")
        yield _line(error="The server ran into an error, which it has written to its log.")
    else:
        yield _line(end=True)


def _line(**content: Any) -> str:
    return json.dumps(content, separators=(",", ":")) + "\n"
