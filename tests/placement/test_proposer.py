import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontokeep.governance.placement import RuleProposer
from ontokeep.governance.upper import upper_ontology
from ontokeep.model.ontology import EntityType, Ontology
from ontokeep.model.proposals import NewType
from ontokeep.model.taxonomy import Taxonomy

UPPER = Taxonomy(upper_ontology())


def taxonomy(tree, **properties):
    parents = dict.fromkeys(tree, "Thing") | {child: top for top, below in tree.items() for child in below.split()}
    types = (EntityType(name=n, parents=parent, properties=properties.get(n, ())) for n, parent in parents.items())
    return Taxonomy(Ontology(types=tuple(types)))


SHOP = taxonomy(
    {"Person": "Clerk", "Organization": "Company", "Place": "", "Product": "Software"},
    Software=("licence", "releaseDate", "name"),
)
LARGE = taxonomy({
    "Instrument": "Violin Cello Flute Trumpet Oboe Drum Piano Guitar Harp Tuba",
    "Garment": "Shirt Coat Skirt Jacket Sock Glove Hat Dress Scarf Boot",
    "Check": "BrakeInspection EngineInspection TyreInspection RoofInspection WiringInspection PipeInspection",
    "Tool": "Hammer Saw Drill Chisel Spanner Pliers File Clamp Axe Shovel",
    "Weather": "Rain Snow Fog Hail Storm Wind Frost Drizzle Thunder Sleet Heatwave",
})  # fmt: skip


class Forbidden:
    def embed(self, texts):
        raise AssertionError(f"the model was asked for {texts}")


class Absent:
    def embed(self, texts):
        return None


class Indifferent:
    def embed(self, texts):
        return np.full((len(texts), 4), 0.5, np.float32)


def placed(new_types, known, embedder=None):
    portraits = [NewType(t) if isinstance(t, str) else t for t in new_types]
    proposals = RuleProposer(embedder).propose(portraits, known)
    return {p.name: p.target if p.kind == "parent" else f"= {p.target}" for p in proposals}


WITHOUT_A_MODEL = {
    "Author": "Person",
    "Publisher": "Organization",
    "Book": "CreativeWork",
    "Drug": "Substance",
    "Dataset": "CreativeWork",
    "Cities": "Place",
    "Ciudad": "Place",
    "Disease": None,
    "SoftwareProduct": "Product",
    "Gardenproduct": "Product",
    "StorageLocation": "Place",
    "PlaceOfWorship": "Place",
    "CauseOfEvent": None,
    "SamplingTechnique": "Method",
    "PowerPlant": "Place",
    "BottlingPlant": None,
    "PackageManager": None,
}


@pytest.mark.parametrize(("name", "parent"), WITHOUT_A_MODEL.items())
def test_common_types_need_no_model(name, parent):
    assert placed([name], UPPER, Forbidden()).get(name) == parent


@pytest.mark.parametrize(
    ("new_types", "expected"),
    [
        (["Geo", "Location", "Lugares"], {"Geo": "= Place", "Location": "= Place", "Lugares": "= Place"}),
        (["Empresa", "Organización"], {"Empresa": "= Company", "Organización": "= Organization"}),
        (["Persona", "人物", "Personal", "NonPerson"], {"Persona": "= Person", "人物": "= Person"}),
        (["Película", "Movie", "Film"], {"Película": "= Film", "Movie": "= Film"}),
        (["Ville", "Ciudad"], {"Ville": "= Ciudad", "Ciudad": "Place"}),
        (["Town", "City"], {"Town": "Place", "City": "Place"}),
        (["Publisher", "Drug"], {"Publisher": "Company", "Drug": "Product"}),
        (
            ["RareDisease", "Disease", "Vaccine", "Drug"],
            {"RareDisease": "Disease", "Vaccine": "Drug", "Drug": "Product"},
        ),
    ],
)
def test_synonyms_and_parents_among_new_types(new_types, expected):
    assert placed(new_types, SHOP) == placed(new_types[::-1], SHOP) == expected


EVIDENCE = {
    "relations": ({"expected": ("Company", "Organization", "Company")}, "Organization"),
    "relations that disagree": ({"expected": ("Company", "Person", "Company", "Person")}, None),
    "one edge": ({"expected": ("Company",)}, None),
    "properties": ({"properties": ("licence", "release_date", "size")}, "Software"),
    "a property that all have": ({"properties": ("name", "licence")}, None),
    "instance names": ({"instances": ("Amber River", "Salt Lake", "Oru")}, "Place"),
    "one-word names": ({"instances": ("River", "Lake", "Oru")}, None),
    "descriptions": ({"instances": ("A", "B"), "contexts": ("A is a town in Peru.", "A small village.")}, "Place"),
    "mentions": ({"instances": ("A", "B"), "contexts": ("A left the town.", "B is a fan of a village.")}, None),
    "namesakes": ({"instances": ("A", "B"), "namesakes": ("Clerk", "Clerk")}, "Person"),
    "few namesakes": ({"instances": tuple("ABCDE"), "namesakes": ("Clerk", "Clerk")}, None),
}


@pytest.mark.parametrize(("evidence", "parent"), EVIDENCE.values(), ids=EVIDENCE)
def test_evidence_from_the_nodes(evidence, parent):
    assert placed([NewType("Zorb", **evidence)], SHOP).get("Zorb") == parent


@pytest.mark.parametrize(("expected", "parent"), [("Software", "Software"), ("Person", "Product")])
def test_evidence_narrows_a_head_noun_and_never_overrules_it(expected, parent):
    assert placed([NewType("CloudProduct", expected=(expected,) * 3)], SHOP) == {"CloudProduct": parent}


@pytest.mark.parametrize("embedder", [None, Absent()])
def test_a_large_ontology_without_a_model(embedder):
    assert placed(["LiftInspection", "WinterCoat", "Zorb"], LARGE, embedder) == {
        "LiftInspection": "Check",
        "WinterCoat": "Coat",
    }


def test_the_reason_names_the_evidence():
    proposals = RuleProposer(None).propose([NewType("CloudProduct"), NewType("Lugar"), NewType("City")], SHOP)
    assert [proposal.reason for proposal in proposals] == [
        "its head noun 'product' names Product",
        "it and Place are both words for 'place'",
        "'city' is a common word for a kind of Place",
    ]


NAMES = st.lists(st.sampled_from(["Coat", "Of", "Lugar", "Non", "City", "Tool", "X9", "地点"]), min_size=1, max_size=3)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.sets(NAMES.map("".join), max_size=5), st.sampled_from([SHOP, LARGE]), st.sampled_from([None, Indifferent()]))
def test_targets_exist_and_order_is_immaterial(drawn, known, embedder):
    new_names = sorted(name for name in drawn if name not in known)
    found = placed(new_names, known, embedder)
    assert found == placed(new_names[::-1], known, embedder)
    for name, target in found.items():
        assert target.removeprefix("= ") in {*known.types, *new_names} - {name}


@pytest.mark.slow
def test_the_model_finds_siblings(english_model):
    assert placed(["Clarinet", "Sweater", "Blizzard", "WinterCoat", "Theorem"], LARGE, english_model) == {
        "Clarinet": "Instrument",
        "Sweater": "Garment",
        "Blizzard": "Weather",
        "WinterCoat": "Coat",
    }


@pytest.mark.slow
def test_the_model_under_the_upper_ontology(english_model):
    new_types = ["Astronaut", "Polymer", "Guild", "Diagnosis", "Ticket", "Date", "Zutat"]
    assert placed(new_types, UPPER, english_model) == {
        "Astronaut": "Person",
        "Polymer": "Substance",
        "Guild": "Organization",
    }
