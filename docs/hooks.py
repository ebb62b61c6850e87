"""MkDocs hooks: they add the pages from the repository's root, and generate the reference from the code."""

import inspect
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args, get_type_hints

import click
import griffe
import msgspec
import prefect
import pydantic
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

import ontokeep
from ontokeep import health
from ontokeep.api.tools import Tools
from ontokeep.cli import main, schema_convert
from ontokeep.flows import deployable

ROOT = Path(__file__).parents[1]
FROM_THE_ROOT = {"README.md": "index.md", "CHANGELOG.md": "CHANGELOG.md", "CONTRIBUTING.md": "CONTRIBUTING.md"}


def on_files(files: Files, config: MkDocsConfig) -> None:
    for name, page in FROM_THE_ROOT.items():
        text = (ROOT / name).read_text(encoding="utf-8").replace("](docs/", "](")
        files.append(File.generated(config, page, content=text))
    for lines in (commands, settings, checks, tools, python):
        files.append(File.generated(config, f"reference/{lines.__name__}.md", content="\n".join(lines())))


def on_page_markdown(markdown: str, **_: Any) -> str:
    """The tests' marks on a code block: a file's name becomes the block's title."""
    markdown = markdown.replace("\n```console recorded\n", "\n```console\n")
    return re.sub(r"(?m)^(```\w+) file=(\S+)$", r'\1 title="\2"', markdown)


def commands() -> Iterator[str]:
    yield "# Commands\n\nThis is what `--help` prints for each command.\n"
    yield from _help(click.Context(main.ontokeep, info_name="ontokeep", terminal_width=84))
    yield from _help(click.Context(schema_convert.schema_convert, info_name="schema_convert", terminal_width=84))


def _help(context: click.Context) -> Iterator[str]:
    level = "###" if context.parent and context.parent.parent else "##"
    yield f"{level} {context.command_path}\n\n```text\n{context.get_help()}\n```\n"
    for name, command in sorted(getattr(context.command, "commands", {}).items()):
        yield from _help(click.Context(command, context, name))


def settings() -> Iterator[str]:
    yield f"# Settings\n\n{inspect.getdoc(ontokeep.Settings)}\n"
    yield from _section(ontokeep.Settings, "", griffe.load("ontokeep", search_paths=[ROOT]))


def _section(model: type[pydantic.BaseModel], prefix: str, source: griffe.Module) -> Iterator[str]:
    """A setting's description is the docstring below it, which only the source has."""
    members = source.modules_collection[f"{model.__module__}.{model.__name__}"].members
    yield "| Setting | Default | Meaning |\n| --- | --- | --- |"
    inner = {}
    for name, field in model.model_fields.items():
        if docstring := members[name].docstring:
            default = "required" if field.is_required() else _default(field.get_default(call_default_factory=True))
            yield f"| `{prefix}{name}` | {default} | {' '.join(docstring.value.split())} |"
        inner |= {f"{prefix}{name}": kind for kind in _own_classes(field.annotation)}
    for name, kind in inner.items():
        if any(one.docstring for one in source.modules_collection[_path(kind)].attributes.values()):
            yield f"\n## {name}\n\n{inspect.getdoc(kind)}\n"
            yield from _section(kind, f"{name}.", source)


def _default(value: object) -> str:
    if value is None or value in ((), {}, ""):
        return "none"
    return ", ".join(f"`{json.dumps(one)}`" for one in (value if isinstance(value, tuple) else [value]))


def checks() -> Iterator[str]:
    yield "# Checks\n\nThese are the checks of [the gate](../health.md), of `ontokeep health` and of `ontokeep audit`."
    for kind in dict.fromkeys(check.kind for check in health.CHECKS.values()):
        yield f"\n## {kind.capitalize()}\n\n| Code | Problem | Remedy |\n| --- | --- | --- |"
        yield from (f"| `{c.code}` | {c.problem} | {c.remedy} |" for c in health.CHECKS.values() if c.kind == kind)


def tools() -> Iterator[str]:
    yield "# Tools for agents\n\n`ontokeep mcp` and `ontokeep serve` offer these. See [the guide](../agents.md).\n"
    for tool in Tools(ontokeep.Ontokeep("unused", ontokeep.Settings())).all():
        yield f"## {tool.__name__}\n\n{inspect.getdoc(tool)}\n"
        for name, parameter in inspect.signature(tool).parameters.items():
            optional = "" if parameter.default is parameter.empty else " (optional)"
            yield f"- `{name}`{optional}: {parameter.annotation.__metadata__[0].description}"
        yield ""


def python() -> Iterator[str]:
    yield "# Python\n\nThe names that `ontokeep` exports, and the flows, are the whole public API."
    yield "Every other module is private. The package logs under the name `ontokeep`.\n"
    yield "## The public names\n"
    public = [getattr(ontokeep, name) for name in sorted(ontokeep.__all__, key=lambda name: name != "Ontokeep")]
    for thing in public:
        yield f"::: {_path(thing)}"
        yield "    options: {members: false}\n" if thing is ontokeep.Settings else ""
    yield "## Their parts\n\nYou meet these in the fields of the values above. Do not import them.\n"
    found = [thing for thing in public if thing is not ontokeep.Settings]
    for thing in found:  # it grows
        for part in _parts(thing):
            if part not in found:
                found.append(part)
                yield f"::: {_path(part)}\n"
    yield "## Prefect flows\n\nThese are in `ontokeep.flows.deployable`.\n"
    yield from (f"::: {_path(flow.fn)}\n" for flow in vars(deployable).values() if isinstance(flow, prefect.Flow))


def _parts(thing: Any) -> Iterator[type]:
    if not inspect.isclass(thing):
        return
    if issubclass(thing, pydantic.BaseModel):
        hints = {name: field.annotation for name, field in thing.model_fields.items()}
    else:
        hints = get_type_hints(thing) if issubclass(thing, msgspec.Struct) or hasattr(thing, "__match_args__") else {}
    for name, hint in hints.items():
        if not name.startswith("_"):
            yield from _own_classes(hint)


def _own_classes(annotation: Any) -> Iterator[Any]:
    if inspect.isclass(annotation) and annotation.__module__.startswith("ontokeep."):
        yield annotation
    for inner in get_args(annotation):
        yield from _own_classes(inner)


def _path(thing: Any) -> str:
    return f"{thing.__module__}.{thing.__name__}"
