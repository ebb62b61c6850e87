"""The commands that answer questions."""

import click

COMMANDS: list[click.Command] = []
