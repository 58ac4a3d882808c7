"""Opens the server's socket, and runs the application on it."""

import ipaddress
import socket
from collections.abc import Collection

import uvicorn

from lisa_tf.corpus import Columns
from lisa_tf.errors import LisaError
from lisa_tf.labeler import Labeler
from lisa_tf.server.app import make_app
from lisa_tf.server.connections import with_timeout


def listen(host: str, port: int) -> socket.socket:
    """Returns a listening socket. Port 0 takes any that is free."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = f"cannot listen on {host}:{port} ({error.strerror})"
        raise LisaError(cause, "Choose another --host or --port.") from error
    # Uvicorn writes a head and then a body, and Nagle's algorithm would hold the body for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def hosts_to_answer(address: str, host: str, allowed: Collection[str]) -> list[str] | None:
    """Returns `make_app`'s `hosts`. A server that is open to the network may go by any name.

    Args:
        address: The IP address that it listens on.
        host: The name by which that address was given.
        allowed: Further names.
    """
    is_private = ipaddress.ip_address(address).is_loopback
    return [host, *allowed] if is_private or allowed else None


def make_server(
    labeler: Labeler, columns: Columns | None, hosts: Collection[str] | None, client_timeout: float
) -> uvicorn.Server:
    """Returns a server whose `run([listener])` answers requests until SIGTERM or Ctrl-C."""
    app = make_app(labeler, columns, hosts)
    config = uvicorn.Config(app, http=with_timeout(client_timeout), ws="none", log_level="warning")
    return uvicorn.Server(config)
