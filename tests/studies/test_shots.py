from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

import reparley
from builders import DOMAIN, dialogue, user
from reparley import Corpus, Origin, ReparleyError, Service, Slot
from reparley.dialogue.model import Subject
from reparley.studies.shots import Pool
from reparley.studies.sides import sides
from reparley.tasks import find_task
from tiny_trainees import toy_corpus

STATE, TOY = find_task("state"), list(toy_corpus(40))


def ids(corpus):
    return {each.id for each in corpus}


def apart(train, test=None, dev=None, domains=(), shots=None):
    given = (None if some is None else Corpus.of(some) for some in (train, test, dev))
    return sides(STATE, *given, domains=domains, shots=shots, seed=0)


@given(st.integers(1, 20), st.integers(0, 20), st.integers())
def test_fewer_shots_are_among_more(fewer, further, seed):
    pool = Pool(STATE, Corpus.of(TOY))
    assert len(ids(pool.draw(fewer, seed))) == fewer
    assert ids(pool.draw(fewer, seed)) <= ids(pool.draw(fewer + further, seed))


def test_copies_and_held_out_and_unlabelled_dialogues_are_never_shots():
    copy, held = structs.replace(TOY[2], origin=Origin("x", (), 0)), structs.replace(TOY[3], held_out=True)
    pool = Pool(STATE, Corpus.of([*TOY[:2], copy, held, dialogue("Hello.")]))
    assert ids(pool.draw(2, 0)) == ids(TOY[:2])
    with pytest.raises(ReparleyError, match=r"3 shots need 3 labelled dialogues to train on, and there are 2"):
        pool.draw(3, 0)


def test_each_intent_gets_its_shots():
    rows = [{"text": f"{intent} {n}", "intent": intent} for intent, n in zip("aaaaabbb", range(8), strict=True)]
    pool = Pool(find_task("nlu"), reparley.augment(rows).sources)
    assert sorted(each.turns[0].intent for each in pool.draw(2, 0)) == ["a", "a", "b", "b"]
    with pytest.raises(ReparleyError, match="of 'b'"):
        pool.draw(4, 0)


@pytest.mark.parametrize("ontology", [False, True])
def test_no_value_from_outside_the_shots_reaches_a_recipe_unless_asked_for(ontology):
    day = Slot(True, ("Monday", "Caturday"), "When to go", {"forms": {"Monday": ["Moonday"]}})
    schema = {DOMAIN: Service({"city": Slot(), "day": day}, "Coaches", {"intents": ["Elsewhere"]})}
    corpus = Corpus.of(TOY, schema, {"other": [{"city": "Atlantis"}]}, [Subject("other", "1", "Ritz")])
    shots = Pool(STATE, replace(corpus, extra={"taxi_db": "Lada"}), ontology=ontology).draw(3, 0)
    for outside in ("Caturday", "Moonday", "Elsewhere", "Atlantis", "Ritz", "Lada"):
        assert (outside in repr(shots)) == ontology
    kept = shots.schema[DOMAIN].slots["day"]
    assert (kept.categorical, kept.description) == (True, "When to go")


def test_a_test_set_is_split_off_by_dialogue_and_earlier_copies_are_dropped():
    found = apart(reparley.augment(TOY, copies=1))
    assert ids(found.train) | ids(found.test) == ids(TOY)
    assert (len(ids(found.train)), len(ids(found.test))) == (32, 8)
    assert "40 earlier copies" in found.notes[0]
    assert len(ids(apart(TOY, shots=5).test)) == 20


def test_what_a_corpus_holds_out_for_testing_is_the_test_set():
    lists = {TOY[0].id: "valListFile", TOY[1].id: "testListFile"}
    marked = [structs.replace(d, held_out=True, extra={"listed": lists[d.id]}) for d in TOY[:2]]
    found = apart([*marked, *TOY[2:]])
    assert (ids(found.train), ids(found.test)) == (ids(TOY[2:]), ids(TOY[1:2]))


@pytest.mark.parametrize(
    ("train", "test", "dev", "message"),
    [
        (TOY[:10], TOY[9:20], None, "the test set overlaps"),
        (TOY[:10], TOY[10:20], TOY[:1], "the development set overlaps"),
        (TOY[:10], TOY[10:20], TOY[19:], "the development set picks the weights"),
        (TOY[:1], None, None, "no test set can be split off 1 labelled"),
        ([dialogue(user("Hello."))], TOY, None, "needs dialogue states"),
    ],
)
def test_sets_that_would_give_a_false_score_are_refused(train, test, dev, message):
    with pytest.raises(ReparleyError, match=message):
        apart(train, test, dev)


def test_a_misspelt_domain_is_named():
    with pytest.raises(ReparleyError, match=f"did you mean '{DOMAIN}'"):
        apart(TOY, domains=[DOMAIN + "s"])
