"""Placeholders, the database, and `score agent`. None of it needs a model."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import reparley
from reparley import Corpus, Goal, InputError, Span, Target, Turn
from reparley.dialogue.placeholders import delexicalise, lexicalise
from reparley.formats.multiwoz.canonical import canonical_response, canonical_value
from reparley.metrics.success import Step, active_domains, informed, judge, succeeded
from reparley.metrics.tables import Tables
from reparley.tasks.agent import TASK
from toy_bookings import DATABASE, booking, segment, turn

pytest.importorskip("sacrebleu")

THAI = {"food": "thai", "area": "north"}
GOLD = Corpus.of([booking("A1.json", segment("restaurant", DATABASE["restaurant"][0], "2"))], database=DATABASE)
RESPONSES = ["Which area?", "Try [value_name].", "Your reference is [value_reference].", "Goodbye."]


@pytest.fixture
def score(tmp_path):
    def scored(entries, gold=GOLD, **aids):
        (file := tmp_path / "made.json").write_text(json.dumps({"a1": entries}))
        return reparley.score("agent", gold, file, **aids)

    return scored


def entries(state=THAI, responses=RESPONSES):
    return [{"response": response, "state": {"restaurant": state}} for response in responses]


@given(
    st.text("ab ,é😀", max_size=20),
    st.lists(st.tuples(st.integers(0, 20), st.integers(0, 6), st.sampled_from(["name", "address", ""]))),
)
def test_filling_in_undoes_delexicalising_whatever_the_spans(text, places):
    spans = tuple(Span(start, start + size, slot) for start, size, slot in places if start + size <= len(text))
    template = delexicalise(Turn("system", text, spans))
    values = iter(template.values)
    filled, new = lexicalise(template.text, lambda _: next(values))
    assert filled == text
    assert delexicalise(Turn("system", filled, new)) == template


def test_an_address_is_one_placeholder_and_a_value_needs_no_span():
    said = turn("system", "At [4 Elm Road](address) , [Histon](address), for four, [any](area) time", "hotel")
    said = replace(said, spans=(*said.spans[:2], replace(said.spans[2], value="dontcare")))
    assert delexicalise(said, [("bookpeople", "4"), ("parking", "yes")]).text == "At [address], for four, any time"
    assert delexicalise(Turn("user", "for four"), [("bookpeople", "4")]).text == "for [bookpeople]"


def test_spellings():
    assert [canonical_value("leaveat", time) for time in ("9:15", "5 pm", "after 0930", "12 am", "soon")] == [
        *("09:15", "17:00", "09:30", "00:00", "soon")
    ]
    assert canonical_response("[hotel_name]s do n't  [odd] go [value_price] -ly .") == "NAME don't go PRICE."


def test_queries_bound_times_and_forgive_names():
    trains = [{"leaveat": f"{hour}:00", "arriveby": f"{hour}:50", "departure": "ely"} for hour in (10, 11, 12)]
    tables = Tables(
        {"train": trains, "hotel": [{"name": "the acorn guest house", "area": "?"}, {"name": "avalon"}]}
    )
    assert tables.find("train", {"leaveat": "10:30", "arriveby": "12:00", "bookpeople": "2"}) == {1}
    assert tables.find("train", {"departure": "dontcare"}) == {0, 1, 2}
    assert tables.find("hotel", {"name": "Acorn Guest Hause", "area": "west"}) == {0}
    assert tables.find("hotel", {"name": "hilton"}) == tables.find("taxi", {}) == set()


@pytest.mark.parametrize(
    ("state", "active", "booked", "strict", "lenient"),
    [
        (THAI, ["restaurant"], ["restaurant"], (True, True), (True, True)),
        ({"food": "thai"}, ["restaurant"], ["restaurant"], (False, False), (True, True)),
        (THAI, ["hotel"], ["restaurant"], (False, False), (True, True)),
        (THAI, ["restaurant"], [], (True, False), (True, True)),
        ({"food": "greek"}, ["restaurant"], ["restaurant"], (False, False), (False, False)),
    ],
)
def test_the_lenient_rules_forgive_what_the_strict_do_not(state, active, booked, strict, lenient):
    goal = Goal((Target("restaurant", THAI | {"bookpeople": "2"}),))
    steps = [Step("Hello.", {}, [], []), Step("[name], [ref]", {"restaurant": state}, active, booked)]
    for wanted, outcomes in zip(
        (strict, lenient), (judge(goal, steps, Tables(DATABASE), lenient=it) for it in (0, 1)), strict=True
    ):
        assert (informed(outcomes), succeeded(outcomes)) == wanted
    assert not informed(judge(goal, steps[1:], Tables(DATABASE), lenient=True))


def test_the_active_domain_is_the_one_that_changed():
    both = {"hotel": {"area": "north"}, "taxi": {"leaveat": "10:00", "departure": "x"}}
    assert list(active_domains([{}, both, both, both])) == [[], ["taxi"], ["hotel"], ["hotel"]]


def test_a_predictions_file_is_scored(score):
    scores = score(entries())
    assert (scores["inform"], scores["success"], scores["combined"]) == (1, 1, pytest.approx(2))
    wrong = score(entries({"food": "greek"}))
    assert (wrong["inform"], wrong["constant_success"], wrong["domains"]["restaurant"]["success"]) == (0, 0, 0)
    silent = score(entries(responses=["Hello."] * 3))
    assert (silent["success"], silent["constant_success"], silent["unanswered"]) == (0, 1, 1)


def test_true_states_stand_in_for_missing_ones(score):
    assert score([*entries({"food": "greek"})[:3], {"response": "Goodbye."}])["success"] == 1


def test_booking_flags_come_from_a_file_if_one_is_given(score, tmp_path):
    (flags := tmp_path / "flags.json").write_text(json.dumps({"A1": [[]] * 4}))
    scores = score(entries(), booked=flags)
    assert (scores["inform"], scores["success"]) == (1, 0)
    assert "from the given file" in TASK.definition(scores)
    assert "from the corpus" in TASK.definition(score(entries()))
    flags.write_text(json.dumps({"A1": [[]]}))
    with pytest.raises(InputError, match=r"flags.json: dialogue A1.json: it has flags for 1 turns"):
        score(entries(), booked=flags)


def test_bad_predictions_are_named(score):
    with pytest.raises(InputError, match=r"made.json: dialogue A1.json: it has 8 responses"):
        score(entries() * 2)
    with pytest.raises(InputError, match=r"made.json: dialogue a1, \[0\].response: expected `str`"):
        score([{"response": 3}])


def test_without_goals_there_is_only_bleu(score):
    scores = score(entries(), Corpus.of([replace(dialogue, goal=None) for dialogue in GOLD], database=DATABASE))
    assert "inform" not in scores
    assert scores["bleu"] == pytest.approx(1)
    assert "need user goals and a database" in TASK.definition(scores)


def test_a_domain_that_is_met_for_want_of_a_table_is_named(score):
    scores = score(entries({"food": "greek"}), Corpus.of(GOLD, database={"hotel": DATABASE["hotel"]}))
    assert (scores["inform"], scores["unchecked"]) == (1, ["restaurant"])
    assert "no table for restaurant" in TASK.definition(scores)
    assert "unchecked" not in score(entries())


def test_a_goal_may_name_a_domain_twice():
    [gold] = GOLD
    gold = replace(gold, goal=Goal((*gold.goal.targets, Target("restaurant", {"food": "greek"}))))
    assert [mistake.gold for mistake in TASK.scorer(GOLD).mistakes(gold, gold)] == ["food=greek"]


def test_the_corpus_succeeds_and_its_blinded_form_does_not():
    assert reparley.score("agent", GOLD, GOLD)["success"] == 1
    assert reparley.score("agent", GOLD, GOLD.through(lambda some: map(TASK.blind, some)))["combined"] == 0
