"""A strict pydantic base, and its validation errors said in one line."""

from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from ontokeep.model.errors import InputError, did_you_mean

Model = TypeVar("Model", bound=BaseModel)


class Strict(BaseModel):
    """A frozen value in which an unknown key is an error with a suggestion."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, dict):
            fields = cls.__pydantic_fields__
            known = {field.alias or name for name, field in fields.items()}
            for key in data:
                if key not in known and key not in fields:
                    remedy = did_you_mean(str(key), known) or f"The keys are {', '.join(sorted(known))}."
                    raise ValueError(f"unknown key '{key}'. {remedy}")
        return data


def validated(model: type[Model], data: object, file: str | None = None) -> Model:
    """`data` as a `model`, or an InputError that names the path to the first fault."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise first_fault(error, file) from None


def first_fault(error: ValidationError, file: str | None) -> InputError:
    fault = error.errors()[0]
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"]).lstrip(".")
    message = fault["msg"].removeprefix("Value error, ")
    return InputError(f"{path}: {message}" if path else message, file=file)
