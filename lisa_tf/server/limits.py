"""Admits a request only if the server has room for it, and cancels it if its client leaves."""

import asyncio

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lisa_tf.server.replies import error_reply

MAX_BYTES = 1_000_000
"""The limit on a request's body."""
MAX_UPLOAD_BYTES, UPLOAD_ROUTES = 20_000_000, "/page/"
"""The limit on a file that the page sends. Most of a PDF or a Word file is not text."""
MAX_REQUESTS, MAX_ADMITTED_BYTES = 256, 4 * MAX_BYTES
"""The limits on all requests that are being worked on."""
_SMALL_BYTES = 16_000
_MAX_ARRIVING_BYTES = 5 * MAX_UPLOAD_BYTES  # Of all bodies that are not complete yet.
_FULL = "the queue is full. Try again soon."


class _RefusedError(Exception):
    """Its arguments are an HTTP status and a message."""


class Limits:
    """ASGI middleware.

    A request takes its place in the queue only once its whole body has arrived, so a client that
    stalls keeps nobody else out.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._requests = self._admitted_bytes = self._arriving_bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST":
            await self._app(scope, receive, send)
            return
        try:
            size = _weight_of(_declared_size(scope))
            self._check_room(size)
            body = await self._read_body(receive)
            self._check_room(size)
        except _RefusedError as refusal:
            await error_reply(*refusal.args)(scope, receive, send)
            return
        if body is None:
            return
        self._requests += 1
        self._admitted_bytes += size
        try:
            await self._answer_unless_left(scope, body, receive, send)
        finally:
            self._requests -= 1
            self._admitted_bytes -= size

    def _check_room(self, size: int) -> None:
        if self._admitted_bytes + size > MAX_ADMITTED_BYTES or self._requests >= MAX_REQUESTS:
            raise _RefusedError(503, _FULL)

    async def _read_body(self, receive: Receive) -> bytes | None:
        """Returns `None` if the client leaves, or is dropped, before it has sent all of it."""
        held = bytearray()
        try:
            while (message := await receive())["type"] == "http.request":
                piece = message.get("body", b"")
                if not message.get("more_body"):
                    return bytes(held + piece)
                if self._arriving_bytes + len(piece) > _MAX_ARRIVING_BYTES:
                    raise _RefusedError(503, _FULL)
                held += piece
                self._arriving_bytes += len(piece)
            return None
        finally:
            self._arriving_bytes -= len(held)

    async def _answer_unless_left(
        self, scope: Scope, body: bytes, receive: Receive, send: Send
    ) -> None:
        messages: asyncio.Queue[Message] = asyncio.Queue()
        messages.put_nowait({"type": "http.request", "body": body})
        answering = asyncio.ensure_future(self._app(scope, messages.get, send))
        leaving = asyncio.ensure_future(_disconnection(receive))
        leaving.add_done_callback(lambda _: answering.cancel())
        try:
            await answering
        except asyncio.CancelledError:
            if not leaving.done():  # Then it is the server that is stopping.
                raise
        finally:
            leaving.cancel()


def _declared_size(scope: Scope) -> int:
    """Returns the Content-Length, past which the HTTP layer does not read."""
    headers = Headers(scope=scope)
    if "transfer-encoding" in headers:
        raise _RefusedError(411, "the request has no Content-Length. Send it in one piece.")
    size = int(headers.get("content-length", 0))
    limit = MAX_UPLOAD_BYTES if scope["path"].startswith(UPLOAD_ROUTES) else MAX_BYTES
    if size > limit:
        raise _RefusedError(413, f"the request is past the limit of {limit:,} bytes. Split it.")
    return size


def _weight_of(size: int) -> int:
    """Returns how many bytes a request counts as.

    A small one counts as none, so that large ones cannot crowd it out. An upload counts as no more
    than any other request, since the text in it has a limit of its own.
    """
    return 0 if size <= _SMALL_BYTES else min(size, MAX_BYTES)


async def _disconnection(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
