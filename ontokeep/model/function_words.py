"""The English words that only hold a phrase together."""

ARTICLES = frozenset({"a", "an", "the"})
DETERMINERS = ARTICLES | {"its", "his", "her", "their"}
PREPOSITIONS = frozenset({
    "about", "above", "across", "after", "against", "along", "alongside", "among", "around", "as", "at", "before",
    "behind", "below", "beneath", "beside", "between", "by", "during", "for", "from", "in", "inside", "into", "like",
    "near", "of", "off", "on", "onto", "out", "outside", "over", "since", "through", "throughout", "to", "toward",
    "towards", "under", "until", "up", "upon", "via", "with", "within",
})  # fmt: skip
COMMON_PREPOSITIONS = frozenset({"at", "by", "for", "from", "in", "of", "on", "with"})
FORMS_OF_BE = frozenset({"is", "are", "was", "were", "be", "been"})
TITLES = frozenset({"mr", "mrs", "ms", "dr", "prof"})
