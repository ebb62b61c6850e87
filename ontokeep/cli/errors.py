"""Runs a command so that every foreseeable failure is one line and an exit status."""

import io
import sys

import click

from ontokeep.model.errors import OntokeepError


def run(command: click.Command) -> None:
    """Call `command` with the process's arguments, then exit."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        command()
    except OntokeepError as error:
        click.echo(f"error: {error}", err=True)
        sys.exit(error.exit_status)
    except OSError as error:
        click.echo(f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}.", err=True)
        sys.exit(2)
