"""`lisa serve`."""

from importlib.util import find_spec

import click

from lisa_tf.cli.options import parser_option, runtime_options
from lisa_tf.errors import LisaError
from lisa_tf.labeler.loading import columns_of, load_labeler
from lisa_tf.storage.finding import BUNDLED


@click.command()
@click.option("--model", metavar="MODEL", default=BUNDLED, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 opens it to all.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option(
    "--allow_host",
    metavar="NAME",
    multiple=True,
    help="Also answer requests for this name, such as a proxy's. It may be repeated.",
)
@click.option(
    "--client_timeout",
    metavar="SECONDS",
    type=click.FloatRange(0.1),
    default=20,
    show_default=True,
    help="Drop a client that stalls for this long.",
)
@parser_option
@runtime_options
def serve(
    model: str,
    host: str,
    port: int,
    allow_host: tuple[str, ...],
    client_timeout: float,
    parser: str | None,
    runtime: str,
    threads: int | None,
) -> None:
    """Serve a page for reading documents as events, and a JSON API."""
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise LisaError("the server is not installed", "Run `pip install fastapi uvicorn`.")
    from lisa_tf.server.running import hosts_to_answer, listen, make_server

    with listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        hosts = hosts_to_answer(address, host, allow_host)
        labeler = load_labeler(model, parser, runtime, threads)
        server = make_server(labeler, columns_of(model), hosts, client_timeout)
        click.echo(f"Serving on http://{f'[{host}]' if ':' in host else host}:{port}", err=True)
        server.run([listener])
