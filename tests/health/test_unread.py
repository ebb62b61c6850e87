"""A verdict on a schema names what its reader could not carry over."""

import pytest
from click.testing import CliRunner

from ontokeep.cli.ontology import diff
from tests.support import Keep

RDFS = "@prefix : <urn:x#> . @prefix r: <http://www.w3.org/2000/01/rdf-schema#> .\n"
SCHEMAS = {
    "a tree": (RDFS + ":A r:subClassOf :B .", "pass", None),
    "its own subclass": (RDFS + ":A r:subClassOf :A .", "pass", None),
    "a cycle": (RDFS + ":A r:subClassOf :B . :B r:subClassOf :A .", "fail", ["B > A: this parent would close a cycle"]),
    "a precision": ("CREATE TABLE a (b numeric(8, 2));", "warn", ["a.b: a precision has no place in the COM"]),
}


@pytest.mark.parametrize(("text", "status", "unread"), SCHEMAS.values(), ids=SCHEMAS)
def test_health_of_a_schema(tmp_path, found, text, status, unread):
    keep = Keep(tmp_path, ontology=None)
    report = keep.health(keep.file(text, "schema.txt"))
    assert (report.status, found(report, "not-checked")) == (status, unread)


def test_a_diff_names_what_it_did_not_compare(tmp_path):
    keep = Keep(tmp_path, ontology=None)
    files = [str(keep.file(f"CREATE TABLE a (b numeric({size}, 2));", f"{size}.sql")) for size in (80, 8)]
    assert f"{files[1]}: a.b: a precision" in CliRunner().invoke(diff, files).stdout
    as_json = CliRunner().invoke(diff, [*files, "--json"])
    assert (as_json.stdout, "not compared" in as_json.stderr) == ("[]\n", True)
