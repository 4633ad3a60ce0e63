import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from conftest import SHARED
from reparley import Corpus, Dialogue, InputError, ReparleyError, Service, Slot, State, Turn, score
from reparley.metrics.state import StateScorer, score_turn

GOLDEN = SHARED.parent / "golden" / "dst.json"
MEASURES = ("joint_goal_accuracy", "slot_accuracy", "slot_f1")
BELIEFS = st.dictionaries(
    st.tuples(st.sampled_from("ab"), st.sampled_from("xyz")), st.tuples(st.sampled_from("12"))
)


def talk(*states, id="d", domains=()):
    """A dialogue with these cumulative states, written as {"domain-slot": value or forms}."""
    used = sorted({name.partition("-")[0] for state in states for name in state})

    def of(domain, state):
        own = {name.partition("-")[2]: value for name, value in state.items() if name.startswith(f"{domain}-")}
        return State(domain, {slot: (forms,) if isinstance(forms, str) else forms for slot, forms in own.items()})

    return Dialogue(id, tuple(Turn("user", "", states=tuple(of(d, s) for d in used)) for s in states), domains)


@pytest.mark.skipif(not GOLDEN.exists(), reason="the official scorer's results are not beside this checkout")
def test_it_equals_the_official_scorer():
    golden = json.loads(GOLDEN.read_text("utf-8"))
    for case in golden["cases"]:
        scorer = StateScorer([("any", str(number)) for number in range(case["num_slots"])])
        gold, predicted = (talk(*(turn[side] for turn in case["turns"])) for side in ("gold", "pred"))
        found = scorer.scores(scorer.tally(gold, predicted))
        assert [found[name] for name in MEASURES] == pytest.approx([case[name] for name in MEASURES], abs=1e-9)


@given(BELIEFS, BELIEFS)
def test_measures_are_symmetric_and_perfect_only_for_equal_states(one, other):
    scores = score_turn(one, other, 6)
    assert scores == score_turn(other, one, 6)
    assert all(0 <= measure <= 1 and (measure == 1) == (one == other) for measure in scores)


def test_any_form_of_the_gold_value_is_right_but_a_prediction_has_one_guess():
    gold = [talk({"a-time": ("5 pm", "17:00")})]
    assert score("state", gold, [talk({"a-time": "17:00"})])["joint_goal_accuracy"] == 1
    assert score("state", gold, [talk({"a-time": ("6 pm", "17:00")})])["joint_goal_accuracy"] == 0
    assert score("state", gold, [talk({"a-time": "5 PM"})])["joint_goal_accuracy"] == 0


def test_domains_are_scored_on_all_turns_of_the_dialogues_that_have_them():
    gold = [talk({}, {"a-x": "1"}, {"a-x": "1", "b-y": "2"}), talk({"b-y": "1"}, id="e")]
    found = score("state", gold, [talk({}, {"a-x": "1"}, {"a-x": "1"}), talk({"b-y": "1", "a-x": "9"}, id="e")])
    assert (found["joint_goal_accuracy"], found["non_empty"]["joint_goal_accuracy"]) == (2 / 4, 1 / 3)
    assert {name: (of["joint_goal_accuracy"], of["turns"]) for name, of in found["domains"].items()} == {
        "a": (1, 3),
        "b": (3 / 4, 4),
    }
    assert found["slots"]["b-y"] == {"f1": 2 / 3, "gold": 2}


def test_scoring_can_be_limited_to_a_domain():
    gold, predicted = [talk({"a-x": "1", "hotel-y": "2"})], [talk({"hotel-y": "2"})]
    assert score("state", gold, predicted, domains=["hotel"])["joint_goal_accuracy"] == 1
    with pytest.raises(ReparleyError, match="did you mean 'hotel'"):
        score("state", gold, predicted, domains=["hotl"])


def test_dialogues_without_the_domain_do_not_count_as_right():
    gold, predicted = [talk({"a-x": "1"}), talk({"b-y": "2"}, id="e")], [talk({}), talk({}, id="e")]
    limited = score("state", gold, predicted, domains=["a"])
    assert (limited["joint_goal_accuracy"], limited["turns"]) == (0, 1)
    assert limited["domains"]["a"] == score("state", gold, predicted)["domains"]["a"]


def test_a_part_is_scored_from_predictions_for_it_or_for_the_whole():
    gold = [talk({"a-x": "1"}), replace(talk({"a-x": "2"}, id="e"), held_out=True)]
    whole = [talk({"a-x": "1"}), talk({}, id="e")]
    assert [score("state", gold, whole, split=s)["joint_goal_accuracy"] for s in ("all", "train", "test")] == [
        0.5,
        1,
        0,
    ]
    assert score("state", gold, whole) == score("state", gold, whole, split="test")
    assert score("state", gold, whole[1:], split="test")["turns"] == 1
    with pytest.raises(InputError, match="no dev part: all its dialogues count as train and test"):
        score("state", gold, whole, split="dev")


def test_slot_accuracy_counts_the_slots_that_intents_take():
    intents = [{"name": "Find", "required_slots": ["x"], "optional_slots": {"y": "dontcare"}}]
    schema = {"a": Service(dict.fromkeys(("x", "y", "phone"), Slot()), extra={"intents": intents})}
    found = score("state", Corpus.of([talk({"a-x": "1"})], schema), [talk({})])
    assert (found["slot_count"], found["slot_accuracy"]) == (2, 0.5)


def test_multiwoz_has_thirty_slots_and_predicting_nothing_scores_as_published(corpora):
    from reparley import read
    from reparley.tasks import find_task

    gold = read(corpora / "multiwoz" / "MultiWOZ_2.1" / "test.json")
    found = score("state", gold, gold.through(lambda some: map(find_task("state").blind, some)))
    assert found["slot_count"] == 30
    published = {"hotel": 0.195, "taxi": 0.594, "restaurant": 0.158, "attraction": 0.224, "train": 0.228}
    assert {name: of["joint_goal_accuracy"] for name, of in found["domains"].items()} == pytest.approx(
        published, abs=0.001
    )


def test_predictions_may_come_in_any_order():
    gold = [talk({"a-x": "1"}, id="1"), talk({"a-x": "2"}, id="2")]
    assert score("state", gold, gold[::-1])["joint_goal_accuracy"] == 1


@pytest.mark.parametrize(
    ("predicted", "complaint"),
    [
        ([talk({}, id="other")], "dialogue d: there is no prediction"),
        ([talk({}), talk({}, id="more")], "dialogue more: the gold dialogues lack it"),
        ([talk({}, {})], "it has 2 user turns, and the gold dialogue has 1"),
        ([Dialogue("d", (Turn("user", "Something else"),))], "it says 'Something else'"),
    ],
)
def test_predictions_that_do_not_match_up_are_refused(predicted, complaint):
    with pytest.raises(InputError, match=complaint):
        score("state", [talk({"a-x": "1"})], predicted)


def test_a_standing_mistake_is_listed_once():
    gold, predicted = talk({"a-x": "1"}, {"a-x": "1", "a-y": "2"}), talk({"a-x": "3"}, {"a-x": "3", "a-z": "4"})
    assert [(m.turn, m.label, m.kind) for m in StateScorer(()).mistakes(gold, predicted)] == [
        (0, "a-x", "wrong value"),
        (1, "a-y", "missed"),
        (1, "a-z", "invented"),
    ]
