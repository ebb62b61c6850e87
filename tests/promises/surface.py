"""Lists all that users' programs may rely on. `python -m tests.promises.surface` writes the list to surface.txt.

Each line is one promise, so that a new option, field or code is a new line and changes no other.
"""

import dataclasses
import inspect
import re
import typing
from pathlib import Path

import click
import pydantic

import ontokeep

PINNED = Path(__file__).with_name("surface.txt")
MADE_BY_USERS = ("Ontokeep", "Guard")


def _call(name, function):
    """The call with its required arguments, and then each optional one with its place and its default."""
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    required = [p.replace(annotation=p.empty) for p in parameters if p.default is p.empty]
    yield f"{name}{inspect.Signature(required)}"
    for place, parameter in enumerate(parameters, 1):
        if parameter.default is not parameter.empty:
            where = "" if parameter.kind is parameter.KEYWORD_ONLY else f" at {place}"
            default = re.sub(r"<function .*>", "...", repr(parameter.default))
            yield f"{name} {parameter.name}={default}{where}"


def classes(annotation):
    if inspect.isclass(annotation) and annotation.__module__.startswith("ontokeep."):
        yield annotation
    for inner in typing.get_args(annotation):
        yield from classes(inner)


def _fields(path, kind, within=()):
    """Fields by their path from a public name, so that the classes in between can be renamed."""
    if issubclass(kind, pydantic.BaseModel):
        hints = {name: field.annotation for name, field in kind.model_fields.items()}
    elif dataclasses.is_dataclass(kind) or hasattr(kind, "__struct_fields__") or hasattr(kind, "_fields"):
        hints = typing.get_type_hints(kind)
    else:
        return
    for name in (name for name in hints if not name.startswith("_")):
        yield f"{path}.{name}"
        for inner in classes(hints[name]):
            if inner.__name__ not in ontokeep.__all__ and inner not in within:
                yield from _fields(f"{path}.{name}", inner, (*within, inner))


def members():
    """Each public function, method and property, with its name."""
    for name in ontokeep.__all__:
        thing = getattr(ontokeep, name)
        if inspect.isfunction(thing):
            yield name, thing
        for kind in (kind for kind in getattr(thing, "__mro__", ()) if kind.__module__.startswith("ontokeep.")):
            for member, value in vars(kind).items():
                if not member.startswith("_") and (inspect.isfunction(value) or isinstance(value, property)):
                    yield f"{name}.{member}", value


def _python():
    for name in ontokeep.__all__:
        thing = getattr(ontokeep, name)
        yield from _call(name, thing) if name in MADE_BY_USERS else [name]
        yield from _fields(name, thing) if inspect.isclass(thing) else ()
    for name, member in members():
        yield from [name] if isinstance(member, property) else _call(name, member)


def _commands(command, path):
    arguments = [p for p in command.params if isinstance(p, click.Argument)]
    required = [
        *("ARGUMENT" for p in arguments if p.required),
        *(p.opts[-1] for p in command.params if p.required and p not in arguments),
    ]
    yield " ".join([path, *required])
    yield from (f"{path} [ARGUMENT {place}]" for place, p in enumerate(arguments, 1) if not p.required)
    for option in (p for p in command.params if p not in arguments):
        yield from (f"{path} [{flag}]" for flag in option.opts)
        yield from (f"{path} [{option.opts[-1]} {choice}]" for choice in getattr(option.type, "choices", ()))
    for name, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{path} {name}")


def _routes(api):
    for path, methods in api["paths"].items():
        for method, route in methods.items():
            yield f"{method.upper()} {path}"
            yield from (f"{method.upper()} {path} {p['name']}" for p in route.get("parameters", ()))
            body = route.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
            shape = api["components"]["schemas"].get(body.get("$ref", "").rpartition("/")[2], {})
            yield from (f"{method.upper()} {path} {key}" for key in shape.get("properties", ()))


def surface():
    import prefect

    from ontokeep import health
    from ontokeep.api.tools import Tools
    from ontokeep.cli import main, schema_convert
    from ontokeep.flows import deployable
    from ontokeep.model.holds import Reason
    from ontokeep.query.intent.language import Intent
    from ontokeep.query.verdict import Code
    from ontokeep.web.server import create_app

    keep = ontokeep.Ontokeep("unused", ontokeep.Settings())
    flows = {name: flow.fn for name, flow in vars(deployable).items() if isinstance(flow, prefect.Flow)}
    intent = Intent.model_json_schema()
    kinds = {
        "python": _python(),
        "command": [*_commands(main.ontokeep, "ontokeep"), *_commands(schema_convert.schema_convert, "schema_convert")],
        "route": _routes(create_app(keep).openapi()),
        "tool": (line for tool in Tools(keep).all() for line in _call(tool.__name__, tool)),
        "flow": (line for name, function in flows.items() for line in _call(name, function)),
        "intent key": (key for shape in (intent, *intent["$defs"].values()) for key in shape.get("properties", ())),
        "code query": (code.value for code in Code),
        "code health": health.CHECKS,
        "code quarantine": typing.get_args(Reason),
    }
    return sorted({f"{kind} {line}" for kind, lines in kinds.items() for line in lines})


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in surface()), encoding="utf-8")
