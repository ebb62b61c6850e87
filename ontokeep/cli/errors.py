"""Runs a command so that every foreseeable failure is one line and an exit status."""

import _thread
import contextlib
import errno
import io
import sys
import threading
import zlib

import click
import msgspec

from ontokeep.model.errors import InputError, OntokeepError, UnavailableError

_INTERRUPTED = 130
_AFTER_THE_HOOK = 0.05
"""Seconds. An interrupt that came within the hook would be lost too."""
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def run(command: click.Command) -> None:
    """Call `command` with the process's arguments, then exit."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        sys.exit(command.main(standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        click.echo("interrupted: the store is at its last published run. Run the command again to finish.", err=True)
        sys.exit(_INTERRUPTED)
    except MemoryError:
        click.echo("error: the memory ran out, and nothing was published. Give it a smaller batch.", err=True)
        sys.exit(UnavailableError.exit_status)
    except OntokeepError as error:
        click.echo(f"error: {error}", err=True)
        sys.exit(error.exit_status)
    except (msgspec.DecodeError, zlib.error):  # input is checked where it is read, so this was kept in the journal
        click.echo("error: the store is damaged (a stored value cannot be read). Restore a backup.", err=True)
        sys.exit(InputError.exit_status)
    except OSError as error:
        click.echo(f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}.", err=True)
        sys.exit((UnavailableError if error.errno in _NO_ROOM else InputError).exit_status)


def keep_interrupts() -> None:
    """Python prints and drops a Ctrl-C that comes while a finalizer runs. From now on it is sent again instead."""
    report = sys.unraisablehook

    def hook(lost: "sys.UnraisableHookArgs") -> None:
        if not isinstance(lost.exc_value, KeyboardInterrupt):
            report(lost)
        elif not sys.is_finalizing():
            again = threading.Timer(_AFTER_THE_HOOK, _thread.interrupt_main)
            again.daemon = True
            with contextlib.suppress(RuntimeError):  # no thread starts once the process is ending
                again.start()

    sys.unraisablehook = hook
