"""General knowledge about the words of names. Every word is folded: lower case, no accents.

No word is here because a labelled set has it. Beyond closed classes, such as articles and forms of address, the words
of names are English.
"""

from functools import cache

from ontokeep.model.entity_names import name_key


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _spellings(text: str) -> dict[str, str]:
    """From groups written `usual=other=other`, each other spelling with its usual one."""
    return {other: usual for group in text.split() for usual, *others in [group.split("=")] for other in others}


PERSON_TYPES = _words("""
    person persons people per pers human individual author actor actress artist athlete character director employee
    founder inventor musician patient player politician researcher scientist singer writer executive doctor physician
    personne persona pessoa persoon mensch henkilo osoba человек персона 人物 人
""")
ORGANISATION_TYPES = _words("""
    organization organisation org company corporation firm business institution institute university agency bank
    affiliation employer manufacturer vendor supplier publisher team club party school hospital ngo startup airline
    organizacion organizacao organizzazione organisatie empresa entreprise unternehmen firma организация 组织 公司
""")
PLACE_TYPES = _words("""
    place location loc gpe geo country nation city town village state province region continent municipality
    settlement territory lugar lieu ort luogo plaats pais pays land ville stadt ciudad место 地点
""")
ARTEFACT_TYPES = _words("""
    product software tool technology work publication paper article book film movie song album event project concept
    method model document device application dataset drug disease
""")
COMMON_NOUN_TYPES = _words("concept topic term category component part material equipment substance ingredient food")
"""Their things are named by common nouns, even where an extractor gives these a capital."""
PARTY_TYPES = _words("""
    customer client buyer seller partner counterparty contractor account owner shareholder investor tenant
    lender borrower competitor member sponsor distributor reseller
""")

ARTICLES = _words("the le la les l der die das el los las il het")
JOINERS = ARTICLES | _words("of and for at de du des d del della di da do et und fur y e von van den zu")
PREPOSITIONS = _words("""
    of in at on for from with to by between about during under over near into against like behind after before without
""")
FUNCTION_WORDS = PREPOSITIONS | _words("a an the and or his her its their is are was were who that which as")
PARTICLES = _words("the de du des d del della di da do dos la le von van der den zu ten ter af")

MALE_TITLES = _words("mr mister sir lord king prince herr monsieur senor senhor signor")
FEMALE_TITLES = _words("""
    mrs ms miss madam lady dame queen princess aunt frau fraulein madame mme mademoiselle mlle senora sra senhora
    signora
""")
TELLING_TITLES = (
    ("miss", _words("miss mlle mademoiselle fraulein")),
    ("female", FEMALE_TITLES),
    ("male", MALE_TITLES),
)
"""Two people with one name and titles of different groups are relatives."""
SURE_TITLES = _words("mr mrs ms dr prof professor mme mlle herr frau sir")
"""These mark a person whatever the type is called."""
TITLES = MALE_TITLES | FEMALE_TITLES | SURE_TITLES | _words("""
    doctor rev reverend father bishop archbishop cardinal pope pastor rabbi imam sheikh hon president premier chancellor
    minister secretary senator rep representative deputy governor gov mayor ambassador commissioner judge justice ceo
    director general gen colonel col major commander captain capt lieutenant lt sergeant sgt corporal admiral marshal
    officer detective emperor empress baron baroness count countess coach uncle chair
""")  # fmt: skip
"""A test holds these to the titles that nameparser knows. It takes half a second to load, so no run uses it."""
TITLES_AND_SURNAMES = _words("king prince lord baron major pope bishop judge justice")
CHINESE_TITLES = _words(
    "先生 女士 小姐 博士 教授 医生 老师 律师 总统 总理 主席 部长 省长 市长 校长 董事长 总裁 经理 主任"
)
DEGREES = _words("phd md esq mba obe mbe qc kc")
GENERATIONS = _spellings("jr=junior sr=senior")

SURE_LEGAL_FORMS = _words("inc incorporated corp corporation ltd limited llc llp plc gmbh")
"""These mark an organisation whatever the type is called."""
_SHORT_LEGAL_FORMS = _words("ab ag as bv co kg kk lp nv oy sa se sl")
USUAL_LEGAL_FORMS = _spellings("""
    inc=incorporated=corp=corporation=co=company ltd=limited=ltda=limitada ag=aktiengesellschaft ab=aktiebolag
""")
"""Writers use these for each other."""
LEADING_LEGAL_FORMS = _words("nv ooo oao zao pt ооо оао пао зао ао")

USUAL_WORDS = _spellings("""
    university=univ institute=inst department=dept lab=labs=laboratory=laboratories center=centre=ctr international=intl
    national=natl association=assn=assoc saint=st mount=mt brothers=bros manufacturing=mfg government=govt
    organization=organisation
""")
"""The abbreviations and variants that any English dictionary gives."""
NUMBER_WORDS = _spellings("""
    1=first=one 2=ii=second=two 3=iii=third=three 4=iv=fourth=four 5=fifth=five 6=vi=sixth=six 7=vii=seventh=seven
    8=viii=eighth=eight 9=ix=ninth=nine 10=tenth=ten 11=xi 12=xii 13=xiii 14=xiv 15=xv 16=xvi 17=xvii 18=xviii
""")
ORDINALS = _words("first second third fourth fifth sixth seventh eighth ninth tenth")
SPELT_NUMBERS = frozenset(word for word in NUMBER_WORDS if word.strip("ivx"))
MONTHS = _words("january february march april may june july august september october november december")

UNIVERSITIES = _words("university college polytechnic")
INSTITUTES = _words("institute lab center academy hospital foundation council museum")
DIVISIONS = _words("department faculty school division group unit section")

SORTS_OF_PLACE = _words("""
    city town village county district province region state republic kingdom empire municipality island islands
    river lake ocean sea
""")
SORTS_OF_BODY = UNIVERSITIES | INSTITUTES | _words("""
    school party club fc team association society union committee commission agency authority board office ministry
    government
""")  # fmt: skip
"""Such bodies are often named after a place, and one place has many."""

GENERIC_WORDS = SORTS_OF_PLACE | SORTS_OF_BODY | DIVISIONS | SURE_LEGAL_FORMS | _words("""
    company co holding holdings international global industries enterprises partners associates bank
    national federal royal
""")  # fmt: skip
"""These say what sort of body or place a name is of, and not which."""
CONTRASTS = _words("""
    north south east west northern southern eastern western central upper lower new old
    non not anti pro mini max plus lite vice deputy former jr sr
""")
"""Adding one of these to a name makes it the name of something else."""
PERSONAL_CONTRASTS = _words("jr sr vice deputy former")
PREFIXES = _words("""
    a ab ad af an anti bi de di dis ecto ef em endo ex exo hyper hypo il im in inter intra ir macro micro non pre pro
    re tri un uni
""")
"""Two words that differ in one of these are not misspellings of each other."""

PLURALS_OF_THEIR_OWN = _words("""
    arms customs damages futures glasses goods grounds manners means minutes premises quarters securities spectacles
""")
"""Each also means something that its singular does not. The lemmatisers do not know that."""
INFLECTIONS = ("s", "es", "n", "en", "e")
ADJECTIVE_ENDINGS = ("n", "an", "ian", "ean", "ese", "ish", "i", "er", "ais", "ois", "ien", "isch", "ische", "ischen")

LASTING_PROPERTIES = _words("""
    year author authors born birth birthdate birthday birthyear dateofbirth dob isbn issn doi orcid ssn sku ean gtin
""")
"""Properties whose value seldom differs between two records of one thing."""
TELLING_PROPERTIES = _words("country nationality citizenship website homepage url email birthplace placeofbirth")
"""Properties whose value sometimes changes or is spelt another way, but seldom together with another."""
PLACE_PROPERTIES = tuple(_words("city town village county province state region country location address postcode"))
"""How the names of the properties end that say where a thing is."""
BOOKKEEPING = _words("id degree frequency rank pagerank community level confidence x y")
"""Properties that a program gives to a node, and that say nothing of the thing."""
FIELDS = (
    "an athlete, player or coach in a sport", "a scientist, professor or scholar", "a politician or public official",
    "a musician, singer, band or song", "an actor, film or television show", "a writer, poet or book",
    "a painter, sculptor or architect", "a business executive, company or bank", "a soldier or military officer",
    "a priest or religious leader", "a doctor, nurse or hospital", "a lawyer or judge", "a chef or a food",
    "an engineer, programmer or software", "a city, river or region", "an animal or plant species",
    "a planet or star in astronomy", "a chemical element, metal or drug", "a god in mythology",
    "a car, ship or aircraft",
    "a man, woman or child", "a parent, spouse, relative or friend", "a guest, visitor, member or participant",
)  # fmt: skip
"""Walks of life and sorts of thing. One thing is seldom defined by two of them, but for the last few."""
FIELDS_OF_ANYONE = 3
NO_VALUES = _words("na none null nil nan unknown unspecified undefined unavailable missing tba tbc tbd")


@cache
def legal_forms() -> frozenset[str]:
    """The legal forms of companies in many countries, each without spaces or stops."""
    from cleanco.termdata import terms_by_country, terms_by_type

    listed = {name_key(term) for table in (terms_by_country, terms_by_type) for ts in table.values() for term in ts}
    # Most forms of two letters are ordinary words or initials elsewhere.
    return frozenset(term for term in listed if len(term) > 2) - {"private"} | _SHORT_LEGAL_FORMS | SURE_LEGAL_FORMS
