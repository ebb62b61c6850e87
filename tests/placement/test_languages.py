import json

import pytest

from ontokeep.api import Ontokeep
from ontokeep.model.settings import Settings

NAMES = ("Amaro", "Belkis", "Cordel", "Dunyas", "Eltrin", "Fozume")


def governed(folder, known, new, embeddings):
    """Each type's parent and aliases, after a batch with six nodes of each new type."""
    (folder / "ontology.json").write_text(json.dumps({"types": [{"name": name} for name in known]}))
    nodes = [
        {"kind": "node", "id": f"{at}-{name}", "name": f"{name} {at}", "type": new_type, "source": f"doc-{name}"}
        for at, new_type in enumerate(new)
        for name in NAMES
    ]
    (folder / "batch.jsonl").write_text("\n".join(map(json.dumps, nodes)))
    keep = Ontokeep(folder / "store", Settings(embeddings=embeddings))
    keep.init(folder / "ontology.json")
    assert keep.ingest(folder / "batch.jsonl").status == "published"
    assert keep.quarantine() == []
    return {t.name: (*t.parents, *sorted(t.aliases)) for t in keep.ontology().types if t.name != "Thing"}


def test_common_translations_fold_without_a_model(tmp_path):
    new = ["GEO", "Lugar", "Persona", "Empresa", "Company", "Ciudad"]
    assert governed(tmp_path, ["Person", "Organization", "Place"], new, {"enabled": False}) == {
        "Person": ("Thing", "Persona"),
        "Organization": ("Thing",),
        "Place": ("Thing", "Geo", "Lugar"),
        "Company": ("Organization", "Empresa"),
        "Ciudad": ("Place",),
    }


@pytest.mark.slow
def test_a_mixed_language_batch_through_the_multilingual_model(tmp_path, multilingual_settings):
    known = ["Person", "Organization", "Place", "Airport"]
    new = ["Persona", "Organización", "Aeropuerto", "Ресторан", "Restaurant", "Abogado"]
    assert governed(tmp_path, known, new, multilingual_settings) == {
        "Person": ("Thing", "Persona"),
        "Organization": ("Thing", "Organización"),
        "Place": ("Thing",),
        "Airport": ("Thing", "Aeropuerto"),
        "Restaurant": ("Place", "Ресторан"),
        "Abogado": ("Person",),
    }
