"""Refuses at once a request that is too large, or one more than the server can hold."""

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

MAX_BYTES = 1_000_000
MAX_REQUESTS, MAX_WAITING_BYTES = 256, 4 * MAX_BYTES


class Limits:
    """ASGI middleware. It counts the requests that are being read, waiting or being answered."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._requests = self._bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        # The HTTP layer has checked this number, and reads no further.
        size = int(headers.get("content-length", 0))
        if "transfer-encoding" in headers:
            refusal = _refusal(411, "the request has no Content-Length. Send it in one piece.")
        elif size > MAX_BYTES:
            refusal = _refusal(
                413, f"the request is past the limit of {MAX_BYTES:,} bytes. Split it."
            )
        elif self._requests >= MAX_REQUESTS or self._bytes + size > MAX_WAITING_BYTES:
            refusal = _refusal(503, "the queue is full. Try again soon.")
            refusal.headers["Retry-After"] = "1"
        else:
            self._requests, self._bytes = self._requests + 1, self._bytes + size
            try:
                return await self._app(scope, receive, send)
            finally:
                self._requests, self._bytes = self._requests - 1, self._bytes - size
        return await refusal(scope, receive, send)


def _refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status)
