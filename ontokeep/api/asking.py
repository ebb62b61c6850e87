"""Questions in words, and the Intents that they become."""

from ontokeep.api.querying import Querying


class Asking(Querying):
    pass
