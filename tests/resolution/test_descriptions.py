"""Things that an extractor has described, judged with the default embedding model."""

import pytest

from ontokeep.embeddings import load_embedder
from ontokeep.model.matching_settings import EmbeddingSettings

IDA = "Person", "Ida Brandt", "Ida Brandt is the harbour master of Skerry, who keeps the tide tables."
ONE_THING = {
    "the subject of the description": (
        IDA,
        ("Person", "Brandt", "Ida Brandt is the official who runs Skerry's harbour and its tide tables."),
    ),
    "also known as": (
        ("Product", "Sea Wren", "The Sea Wren, also known as Hull Nine, is an electric ferry built in Bergen."),
        ("Product", "Hull Nine", "Hull Nine is an electric ferry that the Bergen yard launched last spring."),
    ),
    "an acronym in brackets": (
        ("Organization", "Coastal Safety Board", "The Coastal Safety Board (CSB) is the agency that inspects ferries."),
        ("Organization", "CSB", "CSB is a regulator that inspects ferries and fines their owners."),
    ),
    "an acronym that nothing spells out": (
        ("Organization", "COASTAL SAFETY BOARD", "The Coastal Safety Board is the agency that inspects ferries."),
        ("Gizmo", "CSB", "The CSB fined the owners of two ferries after an inspection."),
    ),
    "an acronym without its country, and with its of": (
        ("Organization", "U.S. BUREAU OF FERRIES", "The U.S. Bureau of Ferries is the agency that inspects ferries."),
        ("Organization", "BOF", "The BOF is a regulator that inspects ferries and fines their owners."),
    ),
    "an acronym in the plural": (
        ("Gizmo", "Remote Tide Gauge", "A remote tide gauge is an instrument that reports the level of the sea."),
        ("Gizmo", "RTGS", "RTGs are instruments along the coast that record the sea level."),
    ),
    "other spacing and spelling": (
        ("Gizmo", "HarborMap", "A HarborMap is a chart of the berths and depths of a port."),
        ("Gizmo", "Harbour Maps", "Harbour maps are charts that show the depths and berths of a port."),
    ),
    "a maker's name, under another type for things": (
        ("Product", "Helm", "Helm is Norvik's software for planning the routes of ferries."),
        ("Software", "Norvik Helm", "Norvik Helm is a program that plans routes for ferries."),
    ),
    "a country's full name": (
        ("Place", "CHILE", "Chile exports copper."),
        ("Place", "REPUBLIC OF CHILE", "The Republic of Chile signed the treaty."),
    ),
    "Ms.": (IDA, ("Person", "Ms. Brandt", "Ms. Brandt is the harbour master, who publishes Skerry's tide tables.")),
    "a role that one person has": (
        ("Person", "Olaf", "Olaf, the ferryman, rows travellers across the fjord at night."),
        ("Person", "The Ferryman", "The ferryman is an old man who rows travellers across the fjord."),
    ),
    "a nickname": (
        ("Person", "Bill Aasen", "Bill Aasen is the chief engineer of Norvik, who designed its electric ferry."),
        ("Person", "William Aasen", "William Aasen is an engineer at Norvik and the designer of an electric ferry."),
    ),
    "a possessive turned round": (
        ("Place", "Skerry's Harbour", "Skerry's harbour is a small port where the ferries lie in winter."),
        ("Place", "Harbour of Skerry", "The harbour of Skerry is the port from which the ferries sail."),
    ),
    "a plural": (
        ("Gizmo", "Tide Gauge", "A tide gauge is an instrument that measures the level of the sea."),
        ("Gizmo", "Tide Gauges", "Tide gauges are instruments in the harbour that record the sea level."),
    ),
    "a word that says what it is": (
        ("Place", "Tamar", "The Tamar is a river that runs between Devon and Cornwall."),
        ("Place", "Tamar River", "The Tamar River is the border between Cornwall and Devon."),
    ),
    "an owner, under a noisy type": (
        ("Place", "Boathouse", "The boathouse is the shed on the quay where Brandt keeps the pilot cutter in winter."),
        (
            "Organization",
            "Brandt's Boathouse",
            "Brandt's boathouse is a shed on the quay that shelters the pilot cutter.",
        ),
    ),
    "a state": (
        ("Place", "Oregon", "Oregon is a U.S. state under whose laws Norvik is organized."),
        ("Place", "State of Oregon", "The State of Oregon is described as the home of Norvik, which follows its laws."),
    ),
    "a country typed as a body": (
        ("Organization", "U.S.", "The U.S. imposed tariffs on steel."),
        ("Organization", "UNITED STATES", "The United States is a country that signed the treaty."),
    ),
    "a country in two stories": (
        ("Place", "UK", "The UK imposed tariffs on steel."),
        ("Place", "UNITED KINGDOM", "The United Kingdom is a country that signed the treaty."),
    ),
    "a body that says what it is": (
        ("Organization", "Tarnby", "Tarnby is a university on the fjord that teaches marine engineering."),
        ("Organization", "Tarnby University", "Tarnby University is a school of marine engineering on the fjord."),
    ),
    "a noisy type": (
        ("Person", "Warden of the Marsh", "The old warden who guards the marsh and guides lost travellers."),
        ("Planet", "The Warden of the Marsh", "A guardian of the marsh, who leads travellers along safe paths."),
    ),
    "two scenes": (
        ("Person", "Olaf Berg", "A doctor who treats the wounded after the battle."),
        ("Person", "Olaf Berg", "A guest who plays the piano at the wedding."),
    ),
    "two words for one trade": (
        ("Person", "Olaf Berg", "A professor of statistics."),
        ("Person", "Olaf Berg", "A researcher who won a prize for Bayesian networks."),
    ),
}
TWO_THINGS = {
    "one role in brackets": (
        ("Person", "Ida (Narrator)", "Ida is the narrator of the first part, who tells of the harbour of Skerry."),
        ("Person", "Olaf (Narrator)", "Olaf is the narrator of the second part, who tells of the harbour of Skerry."),
    ),
    "a sibling": (
        IDA,
        ("Person", "Olaf Brandt", "Olaf Brandt is the harbour pilot of Skerry, who reads the tide tables."),
    ),
    "a wife": (
        ("Person", "Brandt", "Brandt is the harbour master of Skerry, who gives a dinner for the pilots."),
        ("Person", "Mrs. Brandt", "Mrs. Brandt is the hostess of the dinner for the pilots of Skerry."),
    ),
    "a son": (
        ("Person", "Olaf Brandt", "Olaf Brandt is the founder and chairman of the Norvik shipping line."),
        ("Person", "Olaf Brandt Jr.", "Olaf Brandt Jr. is the heir and next chairman of the Norvik shipping line."),
    ),
    "a family": (
        ("Person", "Mr. Brandt", "Mr. Brandt is the harbour master of Skerry, who gives a dinner for the pilots."),
        ("Organization", "The Brandts", "The Brandts are the harbour master of Skerry and his wife, who give dinners."),
    ),
    "two web addresses": (
        ("Gizmo", "https://example.org/shop/norvikbooks", "A link to a bookshop."),
        ("Gizmo", "https://example.org/shop/narvikbooks", "A link to a bookshop."),
    ),
    "a shop and its page": (
        ("Gizmo", "NORVIKBOOKS", "Norvikbooks is a bookshop on example.org."),
        ("Gizmo", "HTTPS://EXAMPLE.ORG/SHOP/NORVIKBOOKS", "A link to the bookshop Norvikbooks on example.org."),
    ),
    "an aunt": (("Person", "Mr. Brandt", "Mr. Brandt is a pilot."), ("Person", "Aunt Brandt", "Aunt Brandt is kind.")),
    "two papers of one author": (
        ("Person", "BRANDT ET AL., 2019", "Brandt et al., 2019 is a cited study of tides."),
        ("Person", "BRANDT ET AL., 2021", "Brandt et al., 2021 is a cited study of tides."),
    ),
    "initials that fit by chance": (
        ("Organization", "Coastal Safety Board", "The Coastal Safety Board is the agency that inspects ferries."),
        ("Gizmo", "CSB", "CSB is a protein whose loss causes a rare genetic syndrome."),
    ),
    "a word in capitals": (
        ("Gizmo", "BOW AND RUDDER", "The bow and rudder are the parts of the ferry that the storm damaged."),
        ("Gizmo", "BAR", "The bar is the part of the ferry that the storm flooded."),
    ),
    "two bodies of one place": (
        ("Organization", "Bank of Skerry", "The Bank of Skerry is a bank that lends to the island's fishermen."),
        ("Organization", "Postal Bank of Skerry", "The Postal Bank of Skerry is a bank for the island's savers."),
    ),
    "a class and a kind with something": (
        ("Gizmo", "Engine Failure", "Engine failure is a fault in which the engine cannot drive the ship."),
        ("Gizmo", "Engine Failure with Fire", "Engine failure with fire is a fault in which the ship's engine burns."),
    ),
    "a relative by role": (
        IDA,
        ("Person", "Brandt's Nephew", "Brandt's nephew is a boy who copies Skerry's tide tables."),
    ),
    "a class and a kind": (
        ("Gizmo", "Cancer", "Cancer is a disease in which cells grow without control and form tumours."),
        ("Gizmo", "Lung Cancer", "Lung cancer is a disease in which cells of the lung grow without control."),
    ),
    "a class that lists its kinds": (
        ("Gizmo", "Neural Network", "A neural network is a layered model, such as a convolutional or recurrent one."),
        ("Gizmo", "Convolutional Neural Network", "A convolutional neural network is a neural network for images."),
    ),
    "a firm and its product": (
        ("Organization", "Norvik", "Norvik is a company that makes the Norvik Watch and other devices."),
        ("Organization", "Norvik Watch", "Norvik Watch is a device that the company Norvik makes."),
    ),
    "a firm and its founder": (
        ("Organization", "Brandt", "Brandt is a shipyard in Bergen that Olaf Brandt founded."),
        ("Person", "Olaf Brandt", "Olaf Brandt is the founder of a shipyard in Bergen."),
    ),
    "a town and its university": (
        ("Place", "Leeds", "Leeds is a city in Yorkshire, home to the University of Leeds."),
        ("Place", "University of Leeds", "The University of Leeds is a university in the Yorkshire city of Leeds."),
    ),
    "a town and its club": (
        ("Organization", "Tarnby", "Tarnby is a town on the fjord, known for its stadium."),
        ("Organization", "Tarnby Town", "Tarnby Town is a football club with a stadium on the fjord."),
    ),
    "a city and its club, under two types": (
        ("Place", "Tarnby", "Tarnby is a city on the fjord, known for its stadium."),
        ("Organization", "Tarnby City", "Tarnby City is a football club with a stadium on the fjord."),
    ),
    "two versions": (
        ("Product", "Flux 4", "Flux 4 is a large language model released by Norvik."),
        ("Product", "Flux 4 Turbo", "Flux 4 Turbo is a faster large language model released by Norvik."),
    ),
    "a model whose letters spell a word": (
        ("Product", "Zeta", "Zeta is a range of cars that Norvik builds in Bergen."),
        ("Product", "Zeta IS", "Zeta IS is a compact car that Norvik builds in Bergen."),
    ),
    "a model and the next": (
        ("Product", "Flux", "Flux is a family of language models, of which Flux 4 is the latest."),
        ("Product", "Flux 4", "Flux 4 is the latest language model of the Flux family."),
    ),
    "opposites": (
        ("Gizmo", "Import Duty", "Import duty is a tax on goods that cross the border, unlike export duty."),
        ("Gizmo", "Export Duty", "Export duty is a tax on goods that cross the border, unlike import duty."),
    ),
    "a role that many have": (
        ("Person", "Ida Brandt", "Ida Brandt is a pilot who guides ships into Skerry."),
        ("Person", "Pilot", "A pilot is a sailor who guides ships into a harbour."),
    ),
    "a capital": (
        ("Place", "Oslo", "Oslo is the capital of Norway, and its largest city."),
        ("Place", "Norway", "Norway is a Nordic country, whose capital is Oslo."),
    ),
    "another's other name": (
        ("Person", "Ida Brandt", "Ida Brandt is a pilot who works with Olaf Berg, also known as Skipper."),
        ("Person", "Skipper", "Skipper is a pilot who works with Ida Brandt."),
    ),
    "the planet and the element": (
        ("Planet", "Mercury", "Mercury is the smallest planet, and the closest to the Sun."),
        ("Element", "Mercury", "Mercury is a heavy, silvery metal that is liquid at room temperature."),
    ),
    "the place and the person": (
        ("Place", "Warden of the Marsh", "The old warden who guards the marsh."),
        ("Person", "Warden of the Marsh", "The old warden who guards the marsh."),
    ),
    "two lives": (
        ("Person", "Olaf Berg", "Olaf Berg is a jazz pianist and composer."),
        ("Person", "Olaf Berg", "Olaf Berg is a cardiac surgeon at a hospital in Boston."),
    ),
    "two sorts under one type": (
        ("Gizmo", "Python", "Python is a programming language."),
        ("Gizmo", "Python", "A large constricting snake of Africa and Asia."),
    ),
}


@pytest.fixture(scope="module")
def embedder():
    return load_embedder(EmbeddingSettings(), None, pytest.skip)


def arrive(world, things, batches):
    mentions = [
        world.mention(name, type, context=text, chunks=(f"chunk-{at}",)) for at, (type, name, text) in enumerate(things)
    ]
    for batch in {"together": [mentions], "in turn": zip(mentions), "reversed": zip(mentions[::-1])}[batches]:
        world.ingest(*batch)
    return world.verdict()


@pytest.mark.parametrize("batches", ["together", "in turn", "reversed"])
@pytest.mark.parametrize("things", ONE_THING.values(), ids=ONE_THING)
def test_one_thing(new_world, embedder, things, batches):
    assert arrive(new_world(embedder), things, batches) == "merge"


@pytest.mark.parametrize("batches", ["together", "in turn"])
@pytest.mark.parametrize("things", TWO_THINGS.values(), ids=TWO_THINGS)
def test_two_things(new_world, embedder, things, batches):
    assert arrive(new_world(embedder), things, batches) != "merge"


def test_two_lives_are_asked_about(new_world, embedder):
    assert arrive(new_world(embedder), TWO_THINGS["two lives"], "together") == "review"


def test_names_with_no_word_in_common_are_found_by_their_descriptions_and_only_asked_about(new_world, embedder):
    things = (
        ("Gizmo", "Lifeboat", "A small orange boat on the ferry's deck, lowered to rescue the passengers."),
        ("Gizmo", "Rescue Craft", "An orange lifeboat that the crew lowers from the ferry's deck for the passengers."),
    )
    assert arrive(new_world(embedder), things, "together") == "review"


WARDEN = (
    "Person",
    "Warden",
    "The warden, also known as the Warden of the Marsh, is a silent guide who leads travellers.",
)
MARSH = (
    "Person",
    "Warden of the Marsh",
    "The Warden of the Marsh is a silent guide who leads travellers by safe paths.",
)
OTHER_WARDENS = {
    "none": [],
    "by name": [("Person", "Warden of the Hills", "The Warden of the Hills is a giant who keeps the passes.")],
    "by definition": [
        ("Person", "Ida Brandt", "Ida Brandt is a warden who keeps the passes."),
        ("Person", "Olaf Berg", "Olaf Berg is a warden who counts the deer."),
    ],
}


@pytest.mark.parametrize("others", OTHER_WARDENS.values(), ids=OTHER_WARDENS)
def test_a_generic_noun_that_fits_several_things_joins_none(new_world, embedder, others):
    world = new_world(embedder)
    arrive(world, [WARDEN, MARSH, *others], "together")
    pair = ["Warden", "Warden of the Marsh"]
    assert (pair in world.groups(), pair in world.doubts()) == (not others, bool(others))


def test_two_generic_nouns_are_only_asked_about(new_world, embedder):
    world = new_world(embedder)
    keeper = "Person", "Keeper", "The keeper, also known as the warden, is a silent guide who leads travellers."
    keepers = [("Person", f"Keeper of the {place}", "A giant.") for place in ("Lakes", "Woods")]
    arrive(world, [WARDEN, keeper, *keepers, *OTHER_WARDENS["by definition"]], "together")
    assert ["Keeper"] in world.groups()
    assert ["Keeper", "Warden"] in world.doubts()


def test_two_forms_of_a_surname_join_the_full_name_in_their_document(new_world, embedder):
    world = new_world(embedder)
    texts = {
        "Olaf Brandt": "Olaf Brandt is a pilot with heavy debts, who is paid to leave Skerry.",
        "Mr. Brandt": "Mr. Brandt is a charming pilot who owes money all over Skerry.",
        "Brandt": "Brandt is the son of a steward, and a pilot who tried to run from Skerry.",
    }
    world.ingest(*(world.mention(n, "Person", "tale", context=text, chunks=(n,)) for n, text in texts.items()))
    assert world.groups() == [sorted(texts)]
