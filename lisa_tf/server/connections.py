"""Closes the connections of clients that stall.

Uvicorn only times out a connection that is idle between requests. Without this module, a client
that stops halfway through a request, or never reads its reply, would be waited for without end.
"""

import asyncio
import json

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

_TIMEOUT_AT_SHUTDOWN = 2.0  # Seconds.
_LEAST_PROGRESS = 16_000  # Bytes in each timeout. Sending a byte now and then is stalling too.
_SECONDS_BETWEEN_CHECKS = 0.25


class WatchedConnection(H11Protocol):
    """Uvicorn's HTTP/1.1 connection, with a timer that checks the client's progress."""

    timeout: float
    """How many seconds a client may keep the server waiting."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._note_progress()
        self._timer = self.loop.call_later(_SECONDS_BETWEEN_CHECKS, self._check)

    def data_received(self, data: bytes) -> None:
        self._received += len(data)
        super().data_received(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def shutdown(self) -> None:
        """Called on SIGTERM, which a stalled client should not hold up for long."""
        self.timeout = min(self.timeout, _TIMEOUT_AT_SHUTDOWN)
        super().shutdown()

    def _note_progress(self) -> None:
        self._progress_time = self.loop.time()
        self._request = self.cycle  # Uvicorn makes a new one for each request.
        self._received = 0
        self._unsent = self.transport.get_write_buffer_size()

    def _check(self) -> None:
        unsent = self.transport.get_write_buffer_size()
        is_waiting_for_client = unsent or self.conn.their_state in (h11.IDLE, h11.SEND_BODY)
        has_progressed = (
            self.cycle is not self._request
            or self._received >= _LEAST_PROGRESS
            or unsent != self._unsent
        )
        if has_progressed or not is_waiting_for_client:
            self._note_progress()
        elif self.loop.time() - self._progress_time >= self.timeout:
            self._drop()
            return
        self._timer = self.loop.call_later(_SECONDS_BETWEEN_CHECKS, self._check)

    def _drop(self) -> None:
        if self.conn.our_state is h11.SEND_RESPONSE:  # A body is awaited, and nothing was said yet.
            body = json.dumps({"error": "the request stalled. Send it again, without a pause."})
            head = (
                "HTTP/1.1 408 Request Timeout\r\nConnection: close\r\n"
                f"Content-Type: application/json\r\nContent-Length: {len(body)}"
            )
            self.transport.write(f"{head}\r\n\r\n{body}".encode())
        self.transport.abort()  # `close` would wait until the client had read everything.


def with_timeout(seconds: float) -> type[WatchedConnection]:
    """Returns the class for Uvicorn's setting `http`, which takes no arguments of its own."""
    return type(WatchedConnection.__name__, (WatchedConnection,), {"timeout": seconds})
