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
    """Serve the review page, and the JSON routes that /openapi.json describes.

    ONTOKEEP_TOKEN is a secret of 16 characters or more. The page asks for it, and other clients send "Authorization:
    Bearer TOKEN". A request's Host must be loopback, the --host or an --allow-host; with a token, any IP address will
    do. Its Origin, if it has one, must be the same host. A reviewer's name is sent percent-encoded in X-Ontokeep-Actor.

    Each tool of `ontokeep mcp` is also POST /api/query/TOOL, with its arguments as a JSON object. A refused query has
    the status 200, with `ok` false. Every error is {"error": {"message", "cause", "remedy"}}, with one of these
    statuses:

    \b
    400, 404  bad input; no such thing
    401, 403  a missing or wrong token; a foreign Host or Origin
    409       someone else decided first
    411, 413  a body of no stated length; a body over 16 MiB
    422       the gate or a check said no
    503       the store is busy, or a service cannot be reached
    """
    from ontokeep.web import server

    def announce(url: str) -> None:
        say([f"Serving {url}{'openapi.json' if role else ''}  (Ctrl-C stops it)"], err=True)

    server.serve(keep, host, port, allow_host, announce, role)


COMMANDS: list[click.Command] = [serve]
