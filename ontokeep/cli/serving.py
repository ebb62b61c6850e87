"""The command that serves the review page."""

from typing import TYPE_CHECKING

import click

from ontokeep.cli.common import say, with_store

if TYPE_CHECKING:
    from ontokeep.api import Ontokeep


@click.command()
@click.option("--port", default=8420, show_default=True, type=click.IntRange(0, 65535), help="0 takes a free one.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Any but loopback needs ONTOKEEP_TOKEN.")
@click.option(
    "--allow-host", metavar="NAME", multiple=True, help="Another name that it is reached by. It needs ONTOKEEP_TOKEN."
)
@click.option("--role", metavar="NAME", help="For agents: serve only the query routes, under this role's limits.")
@with_store
def serve(keep: "Ontokeep", port: int, host: str, allow_host: tuple[str, ...], role: str | None) -> None:
    """Serve the review page, and the JSON routes that /openapi.json describes."""
    from ontokeep.web import server

    def announce(url: str) -> None:
        say([f"Serving {url}{'openapi.json' if role else ''}  (Ctrl-C stops it)"], err=True)

    server.serve(keep, host, port, allow_host, announce, role)


COMMANDS: list[click.Command] = [serve]
