"""What the commands share: finding the store, progress, and output."""

import json
import logging
import re
import sys
import time
from collections.abc import Callable, Iterable
from functools import wraps
from typing import IO, TYPE_CHECKING, Any

import click

from ontokeep.model.errors import InputError

if TYPE_CHECKING:
    from ontokeep.api import Ontokeep

Command = Callable[..., None]

_QUIET_SECONDS = 3
_MOST_CHARACTERS = 64 << 20
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

store_option = click.option(
    "--store", metavar="PLACE", help="The store's folder or database URL.  [default: .ontokeep]"
)


def _show_log(_: click.Context, __: click.Parameter, verbose: bool) -> None:
    logger = logging.getLogger("ontokeep")
    if verbose and logger.level != logging.DEBUG:
        handler = logging.StreamHandler()
        handler.setFormatter(logging.Formatter("%(asctime)s %(name)s: %(message)s"))
        logger.addHandler(handler)
        logger.setLevel(logging.DEBUG)


verbose_option = click.option(
    "-v", "--verbose", is_flag=True, expose_value=False, callback=_show_log, help="Show the log on standard error."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else, on standard output.")
reason_option = click.option(
    "--reason", default="", metavar="TEXT", help="Why. It is kept with the run and its decisions."
)


def with_store(command: Command) -> Command:
    """Gives a command its `Ontokeep` as the first argument."""

    @store_option
    @verbose_option
    @click.option("--settings", metavar="FILE", help="The settings.  [default: ontokeep.toml]")
    @wraps(command)
    def opened(*, store: str | None, settings: str | None, **options: Any) -> None:
        command(open_store(store or click.get_current_context().find_root().params.get("store"), settings), **options)

    return opened


def open_store(store: str | None, settings: str | None) -> "Ontokeep":
    from ontokeep.api import Ontokeep

    began = time.monotonic()

    def progress(step: str) -> None:
        if (seconds := time.monotonic() - began) > _QUIET_SECONDS:
            click.echo(f"[{seconds:4.0f} s] {step}", err=True)

    return Ontokeep(store, settings, progress=progress)


def pairs(options: Iterable[str], flag: str) -> dict[str, str]:
    """The values of a repeated KEY=VALUE option."""
    for option in options:
        if "=" not in option:
            raise InputError(f"{flag} {option} has no '='", remedy=f"Write it as {flag} KEY=VALUE.")
    return dict(option.split("=", 1) for option in options)


def read_whole(file: IO[str]) -> str:
    try:
        text = file.read(_MOST_CHARACTERS + 1)
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text", file=file.name) from None
    if len(text) > _MOST_CHARACTERS:
        raise InputError(f"it is larger than {_MOST_CHARACTERS >> 20} MiB", file=file.name)
    return text


def say(lines: Iterable[str], *, err: bool = False) -> None:
    """Users' text may hold escape sequences, which must not reach a terminal as commands."""
    for line in lines:
        click.echo(_CONTROLS.sub(lambda found: repr(found[0])[1:-1], line), err=err)


def emit(value: object, as_json: bool, lines: Callable[[], Iterable[str]]) -> None:
    if as_json:
        click.echo(json.dumps(value, ensure_ascii=False, indent=2))
    else:
        say(lines())


def fail_if(refused: bool) -> None:
    if refused:
        sys.exit(1)
