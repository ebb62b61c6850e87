"""Loads the settings: `ontokeep.toml`, then the environment on top of it."""

import json
import os
import tomllib
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, SettingsError

from ontokeep.model.errors import InputError, did_you_mean
from ontokeep.model.settings import Settings
from ontokeep.model.validation import first_fault, validated

FILE = Path("ontokeep.toml")
_PREFIX = "ONTOKEEP_"


class _WithEnvironment(Settings, BaseSettings):
    """The environment on top of the given values. `Settings` itself reads nothing, so a program's own are exact."""

    model_config = SettingsConfigDict(env_prefix=_PREFIX, env_nested_delimiter="__", env_ignore_empty=True)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings


def load_settings(file: Path | None = None) -> Settings:
    """`file` must exist if it is named. A setting's variable is `ONTOKEEP_KEY` or `ONTOKEEP_SECTION__KEY`."""
    data = _read(file or FILE) if file or FILE.exists() else {}
    known = _variables(Settings, _PREFIX, ())
    given = {name: text for name, text in os.environ.items() if name.startswith(_PREFIX) and text}
    if unknown := min(given.keys() - known, default=None):  # pydantic-settings would pass over it
        raise InputError(f"the environment variable {unknown} is no setting", remedy=did_you_mean(unknown, known))
    try:
        return Settings(**dict(_WithEnvironment(**data)))
    except ValidationError as error:
        raise first_fault(error, "the environment") from None
    except SettingsError as error:
        names = (name for name, text in given.items() if text == getattr(error.__cause__, "doc", None))
        raise InputError(f"the environment variable {next(names, '')} is not JSON: {error.__cause__}") from None


def _read(path: Path) -> dict[str, Any]:
    """pydantic-settings' own TOML source refuses the byte order mark that Windows editors write."""
    try:
        data = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"this is not TOML in UTF-8: {error}", file=path) from None
    except OSError as error:
        raise InputError(str(error.strerror), file=path) from None
    validated(Settings, data, str(path))
    return data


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
