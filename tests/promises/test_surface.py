"""A program written against a release keeps working in every later one."""

import inspect
import re
import typing

import ontokeep
from ontokeep.query import Language
from tests.promises.surface import PINNED, classes, members, surface


def test_the_public_surface_is_the_pinned_one():
    pinned, now = set(PINNED.read_text(encoding="utf-8").splitlines()), set(surface())
    assert pinned - now == set(), "these are promised: a call may gain an optional argument, and nothing may go"
    assert now - pinned == set(), "if these are meant to be promised, run `python -m tests.promises.surface`"


def test_what_a_call_returns_has_a_public_name():
    """So its fields are pinned, and a typed program can name it."""
    public = {name: getattr(ontokeep, name) for name in ontokeep.__all__}
    functions = [member for _, member in members() if inspect.isfunction(member)]
    hints = [typing.get_type_hints(one, localns=public | {"Language": Language})["return"] for one in functions]
    returned = {kind for hint in hints for kind in classes(hint)}
    assert {ontokeep.Run, ontokeep.Context, ontokeep.OntologyChange} < returned <= set(public.values())


def test_a_guard_shows_nothing_internal():
    guard = ontokeep.Guard(ontokeep.Ontology())
    assert [name for name in dir(guard) if name[0] != "_"] == ["check", "ontology", "schema", "settings"]


def test_the_help_lists_every_command_under_a_job():
    from click.testing import CliRunner

    from ontokeep.cli.main import ontokeep

    lines = CliRunner().invoke(ontokeep, ["--help"]).output.partition("Start:")[2].splitlines()
    assert sorted(line.split()[0] for line in lines if re.match(r"  \w", line)) == sorted(ontokeep.commands)
