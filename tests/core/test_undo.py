"""Any act followed by its undo leaves the same graph, ontology, quarantine and queue; and a run's counts add up."""

import random

import pytest

from ontokeep import InputError
from tests.support import Keep, edge, made_up, node

NAMES = {
    "Person": ["Ida Brandt", "IDA BRANDT", "I. Brandt", "Olaf Brandt", "Dr. Brandt", "Brandt", "Olaf Lund", "Mr. Lund"],
    "Company": ["Norvik Ltd.", "NORVIK", "Norvik Shipping", "Norvik Shipping Group", "Apollo", "Zephyr", "Kestrel"],
    "Charity": ["Apollo", "Zephyr", "Kestrel", "Norvik"],
    "Project": ["Skerry", "Fulmar", "Skerry Two"],
    "Gadget": ["Norvik Shipping", "Skerry", made_up(1), made_up(2)],
    None: ["Lund", "Fulmar"],
}
RELATIONS = ["WORKS_AT", "ASSIGNED_TO", "ASSIGNED_TO", "KNOWS", "BUILT", "BUILT", "constructed by", "works for", ""]
VALUES = [{}, {}, {"founded": 1949}, {"founded": 1950}, {"colour": "red"}]


def batch(chance, sources):
    for source in sources:
        kinds = chance.choices(list(NAMES), [4, 4, 2, 2, 2, 1], k=6)
        yield from (
            node(chance.choice(NAMES[kind]), kind, source, id=str(at), properties=chance.choice(VALUES))
            for at, kind in enumerate(kinds)
        )
        for _ in range(6):
            tail, head = map(str, chance.sample(range(6), 2))
            yield edge(tail, chance.choice(RELATIONS), head, source, valid_from=chance.choice([None, "2020", "2022"]))


def state(keep):
    """Entities keep their ids. A fact that is derived again gets a new one, so facts are compared without theirs."""
    rows = [{**row, "id": None, "values": None} if row["kind"] == "fact" else row for row in keep.export()]
    for row in rows:
        row["parallel"] = [{**one, "id": None} for one in row.get("parallel", ())]
        row["values"] = {name: [one["value"] for one in own] for name, own in (row.get("values") or {}).items()}
    com = keep.ontology().to_json()
    elements = [
        sorted(str((key, sorted(map(str, own)) if isinstance(own, list) else own)) for key, own in one.items())
        for one in (*com["types"], *com["relations"])
    ]
    queue = [(item["id"], item["kind"], item["name"], item.get("entities")) for item in keep.review_items()]
    return sorted(map(str, rows)), sorted(elements), sorted(queue)


def some_items(keep, chance):
    items = [item["id"] for item in keep.review_items()]
    return chance.sample(items, min(len(items), chance.choice([1, 1, 3, 99]))) or ["r0"]


def some_entity(keep, chance):
    return chance.choice(keep.rows("entity"))


def split(keep, chance):
    entity = max(keep.rows("entity"), key=lambda one: (len(one["mentions"]) > 1, chance.random()))
    return keep.split(entity["id"], chance.choice(entity["mentions"])["source"])


ACTS = {
    "accept": lambda keep, chance: keep.accept(*some_items(keep, chance)),
    "reject": lambda keep, chance: keep.reject(*some_items(keep, chance)),
    "merge": lambda keep, chance: keep.merge(*(some_entity(keep, chance)["id"] for _ in range(3))),
    "split": split,
    "choose": lambda keep, chance: keep.choose(some_entity(keep, chance)["id"], "founded", "1949"),
    "rename": lambda keep, chance: keep.rename_element("Company", "Firm"),
    "merge types": lambda keep, chance: keep.merge_element("Charity", "Company"),
    "alias": lambda keep, chance: keep.alias_element("Project", "Gadget"),
    "move": lambda keep, chance: keep.move_type("Project", "Organization"),
}
STEWARDSHIP = {
    "retype": lambda keep, chance: keep.retype(some_entity(keep, chance)["id"], chance.choice(["Actor", "Project"])),
    "split type": lambda keep, chance: keep.split_type("Organization", "Fleet", where=["name~nor"]),
    "remove": lambda keep, chance: keep.remove_element(chance.choice(["Charity", "KNOWS", "Organization.founded"])),
    "map": lambda keep, chance: keep.accept(
        *[i["id"] for i in keep.review_items() if i["kind"] == "mapping"] or ["r0"]
    ),
}


def counted(keep, change):
    """Makes a change, and checks that its report is the difference between the graphs."""
    before, run = keep.status(), change()
    after, did = keep.status(), run.changes
    assert after["entities"] - before["entities"] == did.entities_added - did.entities_merged - did.entities_lost
    assert after["facts"] - before["facts"] == did.facts_added - did.facts_merged - did.facts_removed
    assert run.open_items == after["open_items"] == len(keep.review_items()) == keep.review_groups()["open_items"]
    return run


def act_and_undo(folder, seed, waits, acts=ACTS):
    chance = random.Random(seed)
    keep = Keep(folder, governance={"promote_things": 4, "review_things": 1, "review_links": 1, "waits": waits})
    for sources in ("abc", "de"):
        counted(keep, lambda sources=sources: keep.feed(*batch(chance, sources)))
    if "map" in acts:
        keep.import_schemas(keep.file({"types": ["companies", "Gadget", "Gadgets"], "relations": ["knows"]}))
    for name in chance.choices(list(acts), [4, 2, 2, 2, 1, 1, 1, 1, 1][: len(acts)], k=6):
        before = state(keep)
        try:
            run = counted(keep, lambda name=name: acts[name](keep, chance))
        except InputError:
            continue
        if run.decisions and chance.random() < 0.75:
            if run.kind == "edit":
                counted(keep, lambda run=run: keep.undo(run.decisions[0].id))
            else:
                counted(
                    keep,
                    lambda run=run: (
                        keep.undo(run.decisions[0].id) if run.kind == "choose" else keep.undo_review(run.run)
                    ),
                )
            assert state(keep) == before, name


@pytest.mark.parametrize("seed", [*range(8), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(8, 40))])
@pytest.mark.parametrize("waits", ["records", "names"])
def test_an_undo_restores_everything(tmp_path, seed, waits):
    act_and_undo(tmp_path, seed, waits)


@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(4, 16))])
@pytest.mark.parametrize("waits", ["records", "names"])
def test_an_undo_restores_what_a_steward_changed(tmp_path, seed, waits):
    act_and_undo(tmp_path, seed, waits, STEWARDSHIP)


def test_a_merge_adds_no_fact(keep):
    keep.feed(
        *(node(name, "Person") for name in ("Ida Brandt", "The Harbour Master")),
        *(node(name, "Company") for name in ("Norvik", "Kvitsand")),
        edge("Ida Brandt", "WORKS_AT", "Norvik"),
        edge("The Harbour Master", "WORKS_AT", "Norvik"),
        edge("The Harbour Master", "WORKS_AT", "Kvitsand"),
    )
    did = counted(keep, lambda: keep.merge("Ida Brandt", "The Harbour Master")).changes
    assert (did.facts_added, did.facts_merged, did.facts_removed, did.facts_lost) == (0, 1, 0, 0)


def test_the_rest_keeps_the_id_when_the_oldest_mention_is_split_off(keep):
    names = ("NORVIK", "Norvik Ltd", "Norvik Limited")
    keep.feed(*(node(name, "Company", name) for name in names))
    whole = keep.entity("NORVIK")["id"]
    keep.split(whole, "NORVIK")
    assert keep.entity(whole)["spellings"] == ["Norvik Ltd", "Norvik Limited"]


BRIDGES = {
    "by its id and its name": [
        ("Apollo", "Project", "a", "1"),
        ("Dr. Brandt", "Gadget", "a", "1"),
        ("Brandt", "Person", "b", "1"),
        ("Dr. Brandt", "Person", "b", "2"),
    ],
    "by a name that stays": [
        ("Ida Brandt", "Person", "a", "1"),
        ("I. Brandt", "Gadget", "a", "2"),
        ("I. Brandt", "Person", "b", "1"),
    ],
}


@pytest.mark.parametrize("nodes", BRIDGES.values(), ids=BRIDGES)
def test_undoing_an_alias_parts_the_entities_that_its_mentions_joined(tmp_path, nodes):
    keep = Keep(tmp_path, governance={"waits": "records"})
    keep.feed(*(node(name, type, source, id=id) for name, type, source, id in nodes))
    before = state(keep)
    run = keep.alias_element("Person", "Gadget")
    assert len(keep.groups()) == 1
    keep.undo(run.decisions[0].id)
    assert state(keep) == before
