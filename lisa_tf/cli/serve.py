"""`lisa serve`."""

import socket
from importlib.util import find_spec

import click

from lisa_tf.cli.options import parser_option, runtime_options
from lisa_tf.errors import LisaError
from lisa_tf.labeler.loading import BUNDLED, columns_of, load_labeler


@click.command()
@click.option("--model", metavar="MODEL", default=BUNDLED, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 opens it to all.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@parser_option
@runtime_options
def serve(
    model: str, host: str, port: int, parser: str | None, runtime: str, threads: int | None
) -> None:
    """Answer requests for labels and events over HTTP, and show a page to try text in."""
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise LisaError("the server is not installed", "Run `pip install fastapi uvicorn`.")
    import uvicorn

    from lisa_tf.server.app import make_app

    app = make_app(load_labeler(model, parser, runtime, threads), columns_of(model))
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = f"cannot listen on {host}:{port} ({error.strerror})"
        raise LisaError(cause, "Choose another --host or --port.") from error
    # Uvicorn writes a head and a body, and Nagle's algorithm would hold the second for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    shown = f"[{host}]" if ":" in host else host
    click.echo(f"Serving on http://{shown}:{listener.getsockname()[1]}", err=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
