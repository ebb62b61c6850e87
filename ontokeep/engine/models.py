"""Opens the configured language model, with the store as its cache."""

from ontokeep.llm import Client
from ontokeep.model.errors import InputError
from ontokeep.model.llm_settings import LlmSettings
from ontokeep.ontology_store import Store


def required_model(settings: LlmSettings, store: Store) -> Client:
    if not settings.model:
        remedy = "Set `model` under [llm] in ontokeep.toml, or ONTOKEEP_LLM__MODEL."
        raise InputError("this needs a language model, and none is configured", remedy=remedy)
    return Client(settings, store.journal.answers if store.exists() else None)
