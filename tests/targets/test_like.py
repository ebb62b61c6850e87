"""`export --like` is `clean` writing to another folder."""

import csv

import pytest

from ontokeep.model.errors import InputError
from tests.support import Keep
from tests.targets import extractors
from tests.targets.test_cleaning import FIRST, IDA, NORVIK, SECOND, VARIANT


def exported(tmp_path, kind):
    source, copy, keep = kind(tmp_path / "in"), kind(tmp_path / "out"), Keep(tmp_path)
    source.add(FIRST)
    source.add(SECOND)
    keep.ingest(source.folder)
    return keep, source, copy, keep.export_like(source.folder, copy.folder)


def id_map(copy, kind):
    with (copy.folder / "id_map.csv").open() as stream:
        return {row["old_id"]: row["new_id"] for row in csv.DictReader(stream) if row["kind"] == kind}


@pytest.mark.parametrize("kind", [extractors.LightRag, extractors.GraphRag])
def test_the_copy_is_what_a_clean_would_leave(tmp_path, kind):
    keep, source, copy, report = exported(tmp_path, kind)
    assert VARIANT in source.graph()[0]
    keep.clean(source.folder, retype=True)
    assert (copy.graph(), copy.vectors(), copy.dangling()) == (source.graph(), source.vectors(), [])
    assert (report.entities, report.relationships) == (4, 3)


def test_the_map_leads_from_each_old_id_to_the_new_one(tmp_path):
    _, _, copy, report = exported(tmp_path, extractors.GraphRag)
    assert id_map(copy, "entity")[f"c2 {VARIANT}"] == f"c1 {NORVIK}"
    assert id_map(copy, "title")[VARIANT] == NORVIK
    assert id_map(copy, "relationship")[f"c2 {IDA} {VARIANT}"] == f"c1 {IDA} {NORVIK}"
    assert report.stale["community reports"] == "the members of 1 changed"


def test_the_input_is_never_overwritten_and_must_be_the_stores(tmp_path):
    keep, *_ = exported(tmp_path, extractors.LightRag)
    with pytest.raises(InputError, match="holds the input"):
        keep.export_like(tmp_path / "in" / extractors.GRAPHML, tmp_path / "in")
    with pytest.raises(InputError, match="neither GraphRAG nor LightRAG"):
        keep.export_like(tmp_path / "seed.json", tmp_path / "out")
    with pytest.raises(InputError, match="Ingest it first"):
        Keep(tmp_path, tmp_path / "empty").export_like(tmp_path / "in", tmp_path / "out")
