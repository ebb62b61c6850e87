"""The shape of a run, and what a run's decisions cost to store."""

import json
import logging
from typing import get_args, get_type_hints

from ontokeep import Settings
from ontokeep.engine.stages import STAGES
from ontokeep.engine.values import Pending, Restored, Services, Touched, Withdrawn
from ontokeep.model.decisions.ontology import Promotion
from ontokeep.ontology_store import Writer
from tests.support import Keep, recurring


def test_each_stage_asks_only_for_what_the_run_or_an_earlier_stage_gives():
    given = {Writer, Settings, Services, Pending, Withdrawn, Restored, Touched}
    for stage in STAGES:
        assert set(stage.inputs().values()) <= given, stage.name
        given.update(get_args(get_type_hints(stage.function)["return"]))


def test_a_promotion_stores_only_its_own_property(tmp_path):
    keep = Keep(tmp_path)
    keep.feed(*recurring("Person", properties={f"trait {letter}": 1 for letter in "abcdef"}))
    with keep._store.read() as view:
        patches = [json.dumps(one.patch.types) for one in view.decisions.standing(Promotion).values()]
    assert [patch.count("trait") for patch in patches] == [1] * 6


def test_a_run_logs_its_steps_under_the_name_of_the_package(tmp_path, caplog):
    with caplog.at_level(logging.DEBUG, "ontokeep"):
        Keep(tmp_path)
    assert any(message.startswith("resolve entities took") for message in caplog.messages)
