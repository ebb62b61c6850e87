"""Hands tables to Great Expectations. It takes seconds to import, so nothing here does that before it must."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ontokeep.model.errors import InputError
from ontokeep.model.json import Json

Table = dict[str, list[Any]]
"""Columns by name."""

_ONE_COLUMN = ("column", "column_A", "column_B")


class Expectation(NamedTuple):
    config: Json
    """As in a suite's JSON: `type` and `kwargs`."""
    title: str
    file: str | None = None

    def columns(self) -> list[str]:
        """The columns that it reads; empty where it may read any."""
        kwargs = self.config["kwargs"]
        named = [kwargs[key] for key in _ONE_COLUMN if key in kwargs]
        return [] if kwargs.get("row_condition") else named

    def with_columns(self, renamed: Mapping[str, str]) -> "Expectation":
        """The same expectation, of properties that have been renamed or merged since it was written."""
        kwargs = dict(self.config["kwargs"])
        for key, value in kwargs.items():
            if key in _ONE_COLUMN and isinstance(value, str):
                kwargs[key] = renamed.get(value, value)
            elif key in ("column_list", "column_set") and isinstance(value, list):
                kwargs[key] = [renamed.get(str(one), one) for one in value]
        return self._replace(config={**self.config, "kwargs": kwargs})


class Unmet(NamedTuple):
    expectation: Expectation
    row: int | None
    """None when it is the table as a whole that fails."""
    found: Any


def read_suite(file: str) -> list[Expectation]:
    try:
        suite = json.loads(Path(file).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(str(error.strerror), file=file, remedy="It is named in gate.suites.") from None
    except ValueError as error:
        raise InputError(f"this is not JSON in UTF-8: {error}", file=file) from None
    match suite:
        case {"expectations": [_, *_] as listed}:
            return [_read_expectation(one, f"expectations[{at}]", file) for at, one in enumerate(listed)]
    raise InputError("this is no suite: it has no list of `expectations`", file=file)


def _read_expectation(config: object, place: str, file: str) -> Expectation:
    match config:
        case {"type": str(kind), "kwargs": dict(kwargs)} | {"expectation_type": str(kind), "kwargs": dict(kwargs)}:
            arguments = ", ".join(f"{key}={json.dumps(kwargs[key], ensure_ascii=False)}" for key in sorted(kwargs))
            return Expectation({"type": kind, "kwargs": kwargs}, f"{kind}({arguments})", file)
    raise InputError(f"{place} needs a `type` and `kwargs`", file=file)


def unmet(table: Table, expectations: Sequence[Expectation], *, rows_only: bool) -> Iterator[Unmet]:
    """With `rows_only`, the table is only a part of the data, so what is expected of the whole is left out."""
    import great_expectations as gx
    import pandas
    from great_expectations.data_context.types import base
    from great_expectations.expectations import expectation as kinds

    by_row = (kinds.ColumnMapExpectation, kinds.ColumnPairMapExpectation, kinds.MulticolumnMapExpectation)
    built = [_built(given, at) for at, given in enumerate(expectations)]
    built = [one for one in built if not rows_only or isinstance(one, by_row)]
    if not built:
        return
    # A context of our own, so that no project folder or cloud account of the user's is found and written to.
    config = base.DataContextConfig(
        store_backend_defaults=base.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        progress_bars=base.ProgressBarsConfig(globally=False),
        analytics_enabled=False,
    )
    context = gx.get_context(project_config=config, mode="ephemeral")
    asset = context.data_sources.add_pandas("graph").add_dataframe_asset("entities")
    frame = pandas.DataFrame(table, dtype=object)
    batch = asset.add_batch_definition_whole_dataframe("all").get_batch({"dataframe": frame})
    suite = gx.ExpectationSuite(name="gate", expectations=built)
    results: list[Any] = batch.validate(suite, result_format="COMPLETE").results

    for result in sorted(results, key=lambda result: result.expectation_config.meta["at"]):
        if result.success:
            continue
        expectation, found = expectations[result.expectation_config.meta["at"]], result.result
        if rows := found.get("unexpected_index_list"):
            column = table.get(expectation.config["kwargs"].get("column"))
            yield from (Unmet(expectation, int(row), column[row] if column else None) for row in rows)
        else:
            yield Unmet(expectation, None, found.get("observed_value", _error(result.exception_info)))


def _built(expectation: Expectation, at: int) -> Any:
    """A suite would log an invalid expectation and go on without it, so each is built here."""
    from great_expectations.exceptions.exceptions import GreatExpectationsError
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

    try:
        return ExpectationConfiguration(**expectation.config, meta={"at": at}).to_domain_obj()
    except (GreatExpectationsError, ValueError, TypeError) as error:
        raise InputError(f"{expectation.title} is no valid expectation: {error}", file=expectation.file) from None


def _error(info: Any) -> str | None:
    """Why an expectation could not be judged. The error is filed either directly or under its metric."""
    for one in (info, *info.values()) if info else ():
        if hasattr(one, "get") and one.get("exception_message"):
            return str(one.get("exception_message"))
    return None
