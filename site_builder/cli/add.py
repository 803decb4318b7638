import click


@click.command()
def add() -> None:
    pass
