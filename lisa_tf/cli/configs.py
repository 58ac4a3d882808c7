"""`lisa configs`."""

import click

from lisa_tf.storage.shipped_configs import describe, shipped_configs


@click.command()
def configs() -> None:
    """List the shipped experiments, and the inputs that may follow one."""
    shipped = {n: p for n, p in shipped_configs().items() if "/" not in n or "inputs/" in n}
    width = max(map(len, shipped))
    for name, path in shipped.items():
        click.echo(f"{name:{width}}  {describe(path)}")
