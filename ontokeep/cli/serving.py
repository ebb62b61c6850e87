"""The command that serves the review page."""

import click

COMMANDS: list[click.Command] = []
