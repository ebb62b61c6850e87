"""The titles come from a maintained lexicon of names, so that no labelled set can add its own."""

from nameparser import Lexicon

from ontokeep.model.entity_names import folded
from ontokeep.resolution import vocabulary


def test_every_title_is_one_that_nameparser_knows():
    assert set(map(folded, Lexicon.default().words(kind="title"))) >= vocabulary.TITLES
