"""Two names, and what becomes of them in one batch or in two, in either order."""

import pytest

MERGED = [
    ("Organization", "Norvik Ltd.", "NORVIK"),
    ("Organization", "Norvik Limited", "Norvik Co., Ltd."),
    ("Organization", "Norvik Corporation", "Norvik, Inc."),
    ("Organization", "Norvik S.p.A.", "Norvik SpA"),
    ("Organization", "Norvik", "Norvik GmbH & Co. KG"),
    ("Organization", "Norvik Marine Res. Center", "Norvik Marine Research Center"),
    ("Product", "Zolvex 50 mg", "ZOLVEX 50 MG"),
    ("Product", "Heater 2 kW", "Heater 2 KW"),
    (None, "Season 2019/20", "Season 2019-20"),
    ("Organization", "The Norvik Company", "Norvik"),
    ("Organization", "NorvikCorp", "Norvik Corp"),
    ("Organization", "Север Банк", "север банк"),
    ("Organization", "Север Банк", "Sever Bank"),
    ("Organization", "Norvik Freight Lines", "Norvik Frieght Lines"),
    ("Organization", "Baltic Timber Export Council", "BTEC"),
    ("Organization", "Dept. of Physics, Univ. of Tromsø, Norway", "University of Tromso"),
    ("Organization", "University of Oregon, Eugene", "University of Oregon at Eugene"),
    ("Person", "Ida Brandt", "Brandt, Ida"),
    ("Person", "Prof. Dr. Ida Brandt", "IDA BRANDT"),
    ("Person", "Zoë O’Neil", "Zoe ONeil"),
    ("PER", "Ida Brandt, our chair", "Ida Brandt"),
    ("Pilot", "Captain Ida Brandt", "Ida Brandt"),
    ("Place", "Portugal", "Portuguese"),
    ("Place", "Lisbon", "Lissabon"),
    ("Place", "Tulsa, Oklahoma", "Tulsa, OK"),
    ("Product", "Flux-4", "Flux 4"),
    ("Product", "Orbit II", "Orbit 2"),
    ("Product", "Norvik KX-4410 Cordless Steel Kettle", "Norvik Silver Electric Kettle - KX4410"),
    ("Gizmo", "Norvik Ltd", "Norvik"),
    ("Gizmo", "Norvik S.A.", "Norvik"),
    (None, "Norvik A/S", "Norvik"),
    ("Customer", "Norvik AS", "Norvik"),
    ("Customer", "Norvik SpA", "NORVIK"),
    ("Customer", "Norvik Oy", "Norvik"),
    ("Product", ".NET", ".Net"),
    ("Product", "Norvik .NET", "Norvik.NET"),
    ("Product", "_Norvik_", "**Norvik**"),
    ("Product", "#8 screw", "8 screw"),
    (None, "Dr. Ida Brandt", "Ida Brandt"),
    (None, "東京 大学", "東京大学"),
    (None, "???", "???"),
    ("Person", "林晓峰", "林晓峰教授"),
    ("Person", "王小明", "北京市长王小明"),
    ("Product", "lithium battery", "lithium batteries"),
    (None, "ferry", "ferries"),
    ("Concept", "Battery", "Batteries"),
    ("Concept", "SENSOR", "SENSORS"),
    (None, "U.K.", "United Kingdom"),
    ("Organization", "U.S.", "United States"),
    ("Organization", "the U.S.A.", "United States of America"),
    ("Organization", "UAE", "United Arab Emirates"),
    ("Organization", "Russia", "Russian Federation"),
    ("Place", "US", "United States of America"),
    ("Organization", "Norvik", "Norvik Holdings"),
    ("Organization", "Norvik Inc.", "Norvik Laboratories"),
    ("Person", "Lê Văn Tùng", "Le Van Tung"),
    ("Person", "Antonín Dvořák", "Antonin Dvorák"),
    ("Place", "Khánh Hoà", "Khánh Hòa"),
    ("Place", "Timişoara", "Timișoara"),
    ("Product", "CD8+ T cell", "CD8+ T-cell"),
    ("Product", "CD8- T cell", "CD8− T cell"),
    ("Product", "Formula One", "Formula 1"),
    ("Organization", "Norvik Harbour Board", "Norvik Harbor Board"),
    (None, "Second Amendment", "2nd Amendment"),
    (None, "4th July 1990", "4 July 1990"),
    (None, "pre- and post-war art", "pre and post war art"),
]
IN_REVIEW = [
    ("Organization", "Norvik Limited", "Norvik, Inc."),
    ("Organization", "Norvik S.p.A.", "Norvik GmbH & Co. KG"),
    ("Organization", "Norvik AB", "Norvik & Co."),
    ("Organization", "York College", "College of York"),
    ("Organization", "Bank of Tarn Valley", "Tarn Valley Bank"),
    ("Person", "Gabriel Brandt", "Gabrielle Brandt"),
    ("Person", "Henry Thomas", "Thomas Henry"),
    ("Product", "Cell 40 mWh", "Cell 40 MWh"),
    ("Product", "Link 10 Gb", "Link 10 GB"),
    ("Product", "Pipe 3/4", "Pipe 3-4"),
    ("Product", ".NET", "NET"),
    (None, ".NET Core", "Net Core"),
    ("Product", "@Test", "Test"),
    ("Product", "_id", "ID"),
    ("Product", "__init__", "init"),
    ("Product", "A* search", "A search"),
    ("Product", "Zolvex .5 mg", "Zolvex 5 mg"),
    ("Gizmo", "Norvik", "Norvik SE"),
    (None, "Norvik", "Norvik AS"),
    ("Product", "Norvik", "Norvik AS"),
    ("Customer", "Norvik AB", "Norvik AS"),
    (None, "Mix 1:5", "Mix 1.5"),
    ("Organization", "Norvik", "Norvik Shipping"),
    ("Organization", "Green Party (Chile)", "Green Party"),
    ("Person", "Dr. Brandt", "Ida Brandt"),
    ("Person", "I. Brandt", "Ida Brandt"),
    ("Person", "Daniel Brandt", "Daniela Brandt"),
    ("Person", "Olaf Brandt", "Olaf Brandt Jr."),
    ("Person", "Bill Brandt", "William Brandt"),
    ("Product", "Window", "Windows"),
    ("Concept", "William", "Williams"),
    ("Concept", "Economic", "Economics"),
    ("Concept", "Security", "Securities"),
    (None, "custom", "customs"),
    ("Organization", "William", "Williams"),
    (None, "Eagle", "Eagles"),
    ("Organization", "Colchester", "Colchester Town"),
    ("Organization", "Tarnby Ltd", "Tarnby County"),
    ("Organization", "Tarnby", "Tarnby FC"),
    ("Organization", "Tarnby", "Tarnby University"),
    ("Organization", "Tarnby Town", "Tarnby Town Council"),
    ("Organization", "Tarnby College", "Tarnby City College"),
    ("Organization", "America", "United States"),
    ("Organization", "RSA", "South Africa"),
    ("Organization", "UAE", "Union of Arctic Engineers"),
    (None, "Brandt", "Ida Brandt"),
    (None, "Tulsa", "Tulsa, Oklahoma"),
    ("Place", "Norwegen", "Norvège"),
    ("Place", "Kansas", "Kansas City"),
    ("Product", "Tesekedo", "Tesekeda"),
]
APART = [
    ("Person", "Ida Peters", "Ida Peterson"),
    ("Organization", "Norvik Trust of India", "Norvik Trust of Indiana"),
    ("Organization", "Север Банк", "Юг Банк"),
    ("Organization", "Norvik Bank", "Norvik Labs"),
    ("Organization", "Green Party (Chile)", "Green Party (Peru)"),
    ("Organization", "Department of Health, Ohio", "Department of Education, Ohio"),
    ("Organization", "University of Texas, Austin", "University of Texas, Dallas"),
    ("Organization", "Ministry of Trade, Industry and Energy", "Ministry of Trade, Tourism and Mining"),
    ("Person", "Ida Brandt", "Olaf Brandt"),
    ("Person", "Mr. Olaf Brandt", "Mrs. Olaf Brandt"),
    ("Person", "Olaf II of Norway", "Olaf III of Norway"),
    ("Person", "Olaf I of Norway", "Olaf II of Norway"),
    ("Person", "Mrs. Brandt", "Miss Brandt"),
    ("Person", "Brandt", "Brandt's Nephew"),
    ("Place", "Austria", "Australia"),
    ("Place", "Paris, Texas", "Paris, France"),
    ("Product", "RAG", "GraphRAG"),
    ("Product", "Aura", "Aurora"),
    ("Product", "C++", "C#"),
    ("Product", "Flux 1.10", "Flux 11.0"),
    ("Product", "Rollout plan phase 2", "Rollout plan phase 3"),
    ("Product", "Vitamin A", "Vitamin D"),
    ("Product", "-20 °C", "20 °C"),
    ("Product", "Norvik KX4410 Cordless Steel Kettle", "Spare lid for the KX4410 Kettle"),
    ("Product", "Norvik Cordless Steel Kettle - KX4410", "Norvik Cordless Steel Kettle - KX4520"),
    ("Publication", "Annual report of the Oslo office", "Annual report of the Bergen office"),
    (None, "???", "!!!"),
    (None, "Leeds", "University of Leeds"),
    (None, "Tamar", "Tamar River"),
    (None, "Utah", "Utah County"),
    (None, "Norvik", "Norvik Center"),
    (None, "Guinea", "Guinean Republic Bank"),
    (None, "UAE", "Union of Arctic Engineers"),
    (None, "BTEC", "Baltic Timber Export Council"),
    (None, "Skerry", "Skerry (album)"),
    (None, "Mr Olaf Brandt", "Olaf Brandt, Sons & Co. Ltd."),
    (None, "35", "35%"),
    (None, "Polish", "Poland"),
    (None, "soul", "Seoul"),
    ("Product", "Vitamin A", "Vitamin Acetate"),
    (None, "$5 million", "£5 million"),
    ("Organization", "Georgia", "Georgia Tech"),
    ("Organization", "US Inc.", "United States"),
    ("Organization", "U.S.", "United Kingdom"),
    ("Organization", "Niger", "Nigeria"),
    ("Organization", "Texas University", "Texas Tech University"),
    ("Organization", "Ohio University", "Ohio State University"),
    ("Organization", "Fjord Two", "Fjord Second"),
    ("Organization", "Fjord 2", "Fjord 2nd"),
    ("Person", "Lê Văn Tùng", "Lê Văn Tưng"),
    ("Person", "Lê Văn Tưng", "Lê Văn Tứng"),
    ("Product", "CD8+ T cell", "CD8- T cell"),
    ("Product", "CD8- T cell", "CD8 T cell"),
    ("Product", "CD4+CD25+ T cell", "CD4-CD25+ T cell"),
    ("Product", "(+)-carvone", "(−)-carvone"),
    ("Product", "Orbit X4", "Orbit X4+"),
    ("Product", "typical ductal hyperplasia", "atypical ductal hyperplasia"),
    ("Product", "resectable pancreatic tumour", "unresectable pancreatic tumour"),
    ("Product", "chronic arterial hypertension", "chronic arterial hypotension"),
    ("Product", "Norvik hip abduction brace", "Norvik hip adduction brace"),
]
NOT_WORTH_A_QUESTION = [
    ("Place", "Earth", "Hearth"),
    (None, "Alberta", "Albert"),
    (None, "1958", "24 September 1958"),
    (None, "Norway", "students from Norway"),
    (None, "Red Sea", "Red Mound"),
    (None, "tourism", "Ministry of Tourism"),
    (None, "Oslo", "Oslo Cathedral School"),
    (None, "MSc", "mountains surrounding cities"),
]


def arrive(new_world, how, type, one, other):
    world = new_world()
    mentions = [world.mention(one, type), world.mention(other, type)]
    for batch in {"together": [mentions], "in turn": zip(mentions), "reversed": zip(mentions[::-1])}[how]:
        world.ingest(*batch)
    return world.verdict()


@pytest.mark.parametrize("how", ["together", "in turn", "reversed"])
@pytest.mark.parametrize("case", MERGED, ids=str)
def test_one_thing(new_world, how, case):
    assert arrive(new_world, how, *case) == "merge"


@pytest.mark.parametrize("how", ["together", "in turn", "reversed"])
@pytest.mark.parametrize("case", IN_REVIEW, ids=str)
def test_a_person_is_asked(new_world, how, case):
    assert arrive(new_world, how, *case) == "review"


@pytest.mark.parametrize("how", ["together", "in turn", "reversed"])
@pytest.mark.parametrize("case", APART, ids=str)
def test_two_things(new_world, how, case):
    assert arrive(new_world, how, *case) != "merge"


@pytest.mark.parametrize("case", NOT_WORTH_A_QUESTION, ids=str)
def test_nobody_is_asked(new_world, case):
    assert arrive(new_world, "together", *case) == "apart"


@pytest.mark.parametrize("in_turn", [False, True])
def test_a_bare_name_does_not_join_two_legal_forms(world, in_turn):
    mentions = [world.mention(name) for name in ["Norvik"] * 30 + ["Norvik AB", "Norvik Inc."]]
    for batch in zip(mentions) if in_turn else [mentions]:
        world.ingest(*batch)
    assert not world.together(*mentions[-2:])


@pytest.mark.parametrize("names", [("Norvik AB", "Norvik Ltd"), ("Tarn Valley Bank", "Bank of Tarn Valley")], ids=str)
def test_shared_neighbours_settle_a_legal_form_or_a_word_order(world, names):
    world.ingest(*(world.mention(name, neighbours=["Ida Brandt", "Bergen", "Fjordline"]) for name in names))
    assert world.verdict() == "merge"


@pytest.mark.parametrize("in_turn", [False, True])
@pytest.mark.parametrize(("second", "entities", "questions"), [("Norvik Inc.", 3, 2), ("Norvik A.G.", 1, 0)])
def test_a_bare_name_beside_two_legal_forms_is_a_question(world, in_turn, second, entities, questions):
    mentions = [world.mention(name) for name in ("Norvik AG", second, "Norvik")]
    for batch in zip(mentions) if in_turn else [mentions]:
        world.ingest(*batch)
    assert (len(world.groups()), sum("Norvik" in pair for pair in world.doubts())) == (entities, questions)


@pytest.mark.parametrize(("longer", "verdict"), [("Norvik software", "merge"), ("Norvik Server", "review")])
def test_a_document_may_add_the_type_to_a_name(world, longer, verdict):
    world.ingest(*(world.mention(name, "Software", "paper") for name in ("Norvik", longer)))
    assert world.verdict() == verdict


@pytest.mark.parametrize("type", ["Customer", "Gizmo", None])
def test_two_legal_forms_are_rivals_under_any_type(world, type):
    world.ingest(*(world.mention(name, type) for name in ("Norvik", "Norvik AG", "Norvik Inc.")))
    assert (len(world.groups()), sum("Norvik" in pair for pair in world.doubts())) == (3, 2)
