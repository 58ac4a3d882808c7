"""Refuses requests that are addressed to another site.

A web page can point its own domain name at 127.0.0.1 ("DNS rebinding"), and then use any server
on its visitor's machine. Such requests still carry that name in their Host header.
"""

import ipaddress
import re
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from lisa_tf.server.replies import error_reply


class KnownHosts:
    """ASGI middleware that lets through this machine's own names, and those in `names`."""

    def __init__(self, app: ASGIApp, names: Collection[str]) -> None:
        self._app = app
        self._names = set(map(_name_in, names))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Only HTTP/1.0 allows a request with no Host. Health checks send those; browsers do not.
        host = Headers(scope=scope).get("host") if scope["type"] == "http" else None
        if host is None or (name := _name_in(host)) in self._names or _is_this_machine(name):
            await self._app(scope, receive, send)
            return
        message = (
            f"this server does not answer to the name {name[:100]!r}. "
            "Call it as localhost, or start it with --allow_host and that name."
        )
        await error_reply(403, message)(scope, receive, send)


def _name_in(host: str) -> str:
    """Leaves out the port, and the brackets around an IPv6 address."""
    match = re.fullmatch(r"\[(.*)\](?::\d*)?|([^:]*)(?::\d*)?", host)
    return (match[1] or match[2] or "" if match else host).lower().removesuffix(".")


def _is_this_machine(name: str) -> bool:
    try:
        address = ipaddress.ip_address(name)
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")
    return address.is_loopback or address.is_unspecified
