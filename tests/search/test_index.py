"""Search by meaning, and the index behind it."""

import base64
import random
import shutil
import zlib

import numpy as np
import pytest

from ontokeep import InputError, Ontokeep, UnavailableError, erasure
from ontokeep.embeddings import index, models
from ontokeep.embeddings.index import VectorIndex
from ontokeep.ontology_store import schema
from ontokeep.query.search.texts import texts_of
from tests.search.family import family, names, said
from tests.support import Keep, made_up, node, patient

FOG = "What warns boats of mist?"


def meaning(folder, store=None, **options):
    """Runs use no embeddings here, so that every embedded text is a search's."""
    return family(folder, store, embeddings={"enabled": True, **options}, resolution={"embedding_budget": 0})


def cached(keep):
    with keep._store._backend.transaction("journal", write=False) as connection:
        return [row.value for row in connection.execute(schema.cache.select())]


def unit(chance, count):
    vectors = chance.normal(size=(count, 16)).astype(np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def test_the_index_is_exact_search_through_puts_removals_and_reopenings(keep, monkeypatch):
    monkeypatch.setattr(index, "SHARD", 64)
    chance, cache, truth = np.random.default_rng(0), keep._store.journal.cache, {}
    for step in range(12):
        vectors = VectorIndex(cache, "test")
        assert vectors.open() == (bytes([step - 1]) if step else b"")
        new = dict(zip(chance.choice(150, 40, replace=False).tolist(), unit(chance, 40), strict=True))
        gone = chance.choice(150, 150 if step == 6 else 30, replace=False).tolist()
        vectors.put(dict.fromkeys(new, step), np.array(list(new.values())))
        vectors.remove(gone)
        assert vectors.save(bytes([step]))
        truth = {number: vector for number, vector in (truth | new).items() if number not in gone}
        (asked,) = unit(chance, 1)
        nearest = sorted(truth, key=lambda number: -np.rint(truth[number] * 2**14) @ asked)[:5]  # as it is kept
        assert ([number for number, _ in vectors.nearest(asked, 5)], len(vectors)) == (nearest, len(truth))
    assert len(cached(keep)) == 4  # the head and three shards: no old version is left


def test_an_index_that_faiss_wrote_for_format_1_is_read(keep, monkeypatch):
    """It got the first three unit vectors of four dimensions, under the ids 1 to 3. Then 2 was removed."""
    packed = (
        "eNqbfJTFydPDr5iFgYGBmQEGBFBoRhDBxoAM3tsDiQYGhvkg+gEDgz+U/m8HohkZ1oPoA0wM8XbsSLocgDgBopFhAUgBRBPcYkYkzMKAChygdAO"
        "UPoBGg/QwAfH/EQoYRrj/GaHpYKT7vwGabUF8z4rgQIIZGzmjwdgcaJlPAsawYcDKmsz4n3kyNw8vANPP/Jg="
    )
    old, new = (VectorIndex(keep._store.journal.cache, "test") for _ in range(2))
    old.open()
    old.put({1: 11}, np.ones((1, 4), np.float32))
    with monkeypatch.context() as patch:
        patch.setattr(index._Shard, "encoded", lambda shard: zlib.decompress(base64.b64decode(packed)))
        old.save(b"released")
    assert (new.open(), new.digest(3)) == (b"released", 13)
    assert new.nearest(np.array([0.25, 1, 0.5, 0], np.float32), 5) == [(3, 0.5), (1, 0.25)]


def test_of_two_writers_the_first_stands(keep):
    one, other = (VectorIndex(keep._store.journal.cache, "test") for _ in range(2))
    for turn in range(2):
        for number, vectors in enumerate((one, other)):
            vectors.open()
            vectors.put({10 * turn + number: 7}, unit(np.random.default_rng(number), 1))
        assert (one.save(b"one"), other.save(b"other"), other.open()) == (True, False, b"one")
        assert (other.digest(10 * turn), other.digest(10 * turn + 1)) == (7, None)


def test_an_entity_is_found_by_meaning_and_a_stranger_is_not(tmp_path, embedded):
    keep = meaning(tmp_path)
    found = keep.search(FOG)
    assert (found.outcome, found.notes) == ("partial", ["Found only by meaning: Hooter."])
    assert said(found)[0] == ("Globex Ltd", "SELLS", "Hooter")
    assert keep.search("Does Zaphod warn boats of mist?").entities == []
    sold = [
        said(keep.search(f"What does Globex sell {why}?"))[0][2] for why in ("for boats in mist", "to keep accounts")
    ]
    assert sold == ["Hooter", "Ledgerly"]


def test_only_what_changed_is_embedded_and_another_process_embeds_nothing(tmp_path, place, embedded):
    keep = meaning(tmp_path, place)
    keep.search("What is the age of Ann Okafor's brother?")
    assert embedded == []
    keep.search(FOG)
    keep.feed(node("Hooter", "Product", "blog"), node("Brolly", "Product", "blog", context="Keeps rain off"))
    embedded.clear()
    assert names(keep.search("What keeps rain off?")) == ["Brolly"]
    assert names(Ontokeep(place, keep.settings).search(FOG)) == ["Hooter"]
    assert embedded == ["What keeps rain off?", "Brolly. Product. Keeps rain off", FOG]


def test_a_top_up_is_bounded_and_a_named_question_waits_only_for_the_last(tmp_path, embedded):
    keep, named = meaning(tmp_path, top_up=5), "How old is Ann Okafor?"

    def cost(question):
        embedded.clear()
        notes = keep.search(question).notes
        return len(embedded) - 1, [note.split()[6] for note in notes if "store index" in note]

    assert [cost(question) for question in (named, FOG, named, FOG, named)] == [
        (0, ["12"]), (5, ["7"]), (0, ["7"]), (5, ["2"]), (2, []),
    ]  # fmt: skip
    keep.feed(*(node(made_up(number), "Product", "blog") for number in range(20)))
    assert (keep.index(), cost(FOG)) == (32, (0, []))


def test_the_index_follows_any_history(tmp_path, place, embedded):
    keep, chance = meaning(tmp_path, place, top_up=2), random.Random(1)
    runs, merges = [2], []
    for step, act in enumerate(["feed", "merge", "undo", "feed", "rollback", "feed", "merge", "retract", "rollback"]):
        if act == "feed":
            things = [node(made_up((step, n).__repr__()), "Product", "blog", context=made_up(n)) for n in range(4)]
            run = keep.feed(*things, node("Hooter", "Product", "blog", context=made_up(step)))
        elif act == "merge":
            run = keep.merge(*chance.sample([e["id"] for e in keep.rows("entity") if e["type"] == "Product"], 2))
            merges.append(run.decisions[0].id)
        elif act == "undo":
            run = keep.undo(merges.pop())
        else:
            run = keep.retract(source="blog") if act == "retract" else keep.rollback(chance.choice(runs[:-1]))
        runs.append(run.run)
        keep.search(FOG)
        with keep._store.read() as graph:
            texts = texts_of(graph, [row.id for row in graph.entities.every()])
        assert keep.index() == len(texts)
        for number, text in texts.items():
            near = keep._searcher.index.nearest(text, hurried=True, deadline=0).similarity
            assert near.keys() <= texts.keys()
            assert near[number] == pytest.approx(1, abs=0.002)


def test_a_graph_restored_from_a_backup_is_indexed_anew(tmp_path, embedded):
    keep = meaning(tmp_path)
    keep.copy(tmp_path / "backup")
    keep.feed(node("Brolly", "Product", "blog", context="Keeps rain off"))
    keep.index()
    shutil.copy(tmp_path / "backup" / "graph.db", tmp_path / "store")
    keep.feed(node("Toasty", "Product", "blog", context="Browns sliced bread"))
    assert names(keep.search("What browns sliced bread?")) == ["Toasty"]


def test_an_erasure_takes_the_index_and_the_questions(tmp_path, place, embedded):
    keep = meaning(tmp_path, place)
    keep.search("Is Hooter loud?")
    assert any(cached(keep))
    keep.erase("Hooter")
    assert not any(cached(keep))
    assert "Hooter" not in str(keep.query_audit())
    assert keep.search(FOG).outcome == "none"


def test_a_search_that_overlaps_an_erasure_leaves_no_vector(tmp_path, embedded, monkeypatch):
    keep, purge, save = meaning(tmp_path), erasure.purge, VectorIndex.save
    monkeypatch.setattr(type(keep._store), "compact", lambda store: None)
    with monkeypatch.context() as patch:
        patch.setattr(erasure, "purge", lambda *given: keep.index() and purge(*given))
        keep.erase("Hooter")
    assert not any(cached(keep))
    monkeypatch.setattr(VectorIndex, "save", lambda *given: keep.erase("Ledgerly") and save(*given))
    keep.search(FOG)
    assert not any(cached(keep))


def test_without_its_model_a_search_says_so_and_goes_by_names(tmp_path, monkeypatch):
    def absent(settings):
        raise models.ModelUnavailableError("could not be loaded: offline")

    monkeypatch.setattr(models, "load_model", absent)
    keep = meaning(tmp_path)
    found = keep.search("How old is Ann Okafor's brother?")
    assert ("Bruno Lindqvist", "age", 37) in said(found)
    assert found.notes[-1].endswith("offline. Going on by names alone.")
    with pytest.raises(UnavailableError, match="offline"):
        keep.index()
    with pytest.raises(InputError, match="needs the embedding model"):
        Keep(tmp_path, ontology=None).index()


@pytest.mark.slow
def test_the_real_model_finds_a_paraphrase_and_nothing_for_a_stranger(tmp_path):
    keep = Ontokeep(family(tmp_path).folder / "store", patient())
    found = keep.search("What alerts vessels to poor visibility?")
    if any("could not be loaded" in note for note in found.notes):
        pytest.skip("the embedding model could not be downloaded")
    assert names(found) == ["Hooter"]
    for question in ("How old is Zaphod Beeblebrox's brother?", "what is the capital of mongolia"):
        assert keep.search(question).entities == []
