"""These commands are the steps of the workflows that `init --ci` writes."""

import click


@click.group()
def ci() -> None:
    """Run a step of the workflows that `init --ci` writes."""
