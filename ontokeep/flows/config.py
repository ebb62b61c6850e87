"""Loads the settings: `ontokeep.toml`, then the environment on top of it."""

import json
import os
import tomllib
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ontokeep.model.errors import InputError, did_you_mean
from ontokeep.model.settings import Settings
from ontokeep.model.validation import validated

FILE = Path("ontokeep.toml")
_PREFIX = "ONTOKEEP_"


def load_settings(file: Path | None = None) -> Settings:
    """`file` must exist if it is named. A setting's variable is `ONTOKEEP_KEY` or `ONTOKEEP_SECTION__KEY`."""
    path = file or FILE
    data: dict[str, Any] = {}
    if file or path.exists():
        try:
            data = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise InputError(f"this is not TOML in UTF-8: {error}", file=path) from None
        except OSError as error:
            raise InputError(str(error.strerror), file=path) from None
        validated(Settings, data, str(path))

    variables = _variables(Settings, _PREFIX, ())
    for name, text in sorted(os.environ.items()):
        if name.startswith(_PREFIX) and text:
            if name not in variables:
                raise InputError(f"the environment variable {name} is no setting", remedy=did_you_mean(name, variables))
            *sections, key = variables[name]
            (data.setdefault(sections[0], {}) if sections else data)[key] = _value(name, text)
    return validated(Settings, data, "the environment")


def as_environment(settings: Settings) -> dict[str, str]:
    """The variables that give another process these settings."""
    data, found = settings.model_dump(mode="json", exclude_none=True), {}
    for name, (*sections, key) in _variables(Settings, _PREFIX, ()).items():
        value = (data[sections[0]] if sections else data).get(key)
        if value is not None:
            found[name] = value if isinstance(value, str) else json.dumps(value)
    return found


def _variables(model: type[BaseModel], prefix: str, path: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = {}
    for key, field in model.__pydantic_fields__.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            found |= _variables(field.annotation, f"{prefix}{key.upper()}__", (*path, key))
        else:
            found[f"{prefix}{key.upper()}"] = (*path, key)
    return found


def _value(name: str, text: str) -> object:
    """A list or a table is given as JSON. pydantic reads numbers and flags from text."""
    try:
        return json.loads(text) if text.startswith(("[", "{")) else text
    except json.JSONDecodeError as error:
        raise InputError(f"the environment variable {name} is not JSON: {error}") from None
