import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from builders import dialogue, system, user
from reparley import Dialogue, ReparleyError, score
from reparley.formats.utterances import marks, tags
from reparley.metrics.nlu import NluScorer


def lone(*examples):
    """Each is written as `intent: marked text`."""
    pairs = (line.split(": ", 1) for line in examples)
    return [Dialogue(str(n), (marks.read(text, intent),)) for n, (intent, text) in enumerate(pairs)]


GOLD = lone("fly: to [New York](city) on [Monday](day)", "fly: to [Oslo](city)", "greet: hello", "greet: hi Bo")
FOUND = lone(
    "fly: to New [York](city) on [Monday](day)", "greet: to [Oslo](city)", "greet: hello", "greet: hi [Bo](city)"
)


def test_the_measures_of_a_worked_example():
    scores = score("nlu", GOLD, FOUND)
    assert (scores["intent_accuracy"], scores["utterance_accuracy"], scores["utterances"]) == (3 / 4, 1 / 4, 4)
    assert (scores["slot_precision"], scores["slot_recall"], scores["slot_f1"]) == (2 / 4, 2 / 3, 4 / 7)
    assert scores["slots"]["city"] == {"f1": 2 / 5, "precision": 1 / 3, "recall": 1 / 2, "gold": 2}
    assert [(d["intent_accuracy"], d["slot_f1"]) for d in scores["domains"].values()] == [(1 / 2, 2 / 3), (1, 0)]


def test_the_headline_adds_up_to_the_metric():
    scorer = NluScorer(GOLD)
    parts, wholes = zip(
        *(scorer.headline(scorer.tally(*pair)) for pair in zip(GOLD, FOUND, strict=True)), strict=True
    )
    assert (scorer.metric, sum(parts) / sum(wholes)) == ("slot_f1", 4 / 7)


def test_each_mistake_is_named_once():
    scorer = NluScorer(GOLD)
    assert [m[2:6] for pair in zip(GOLD, FOUND, strict=True) for m in scorer.mistakes(*pair)] == [
        ("city", "wrong value", "New York", "York"),
        ("intent", "wrong value", "fly", "greet"),
        ("city", "invented", "", "Bo"),
    ]


def chunks(sequence):
    """The entities of IOB tags by conlleval's rules, which seqeval follows by default."""
    starts = [at for at, tag in enumerate(sequence) if tag[0] == "B" or tag[2:] != ("O", *sequence)[at][2:]]
    ends = [*starts[1:], len(sequence)]
    return {
        (start, end, sequence[start][2:])
        for start, end in zip(starts, ends, strict=False)
        if sequence[start] != "O"
    }


TAG = st.sampled_from(["O", "O", "B-a", "I-a", "B-b", "I-b"])


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.tuples(TAG, TAG), min_size=1, max_size=6), max_size=4))
def test_slot_f1_is_that_of_conlleval_even_on_ill_formed_tags(sentences):
    sides = [[[pair[side] for pair in sentence] for sentence in [[("B-a", "O")], *sentences]] for side in (0, 1)]
    gold, found = (
        [Dialogue(str(n), (tags.spaced([f"w{n}"] * len(row), " ".join(row)),)) for n, row in enumerate(side)]
        for side in sides
    )
    true, predicted = ({(n, *chunk) for n, row in enumerate(side) for chunk in chunks(row)} for side in sides)
    assert score("nlu", gold, found)["slot_f1"] == 2 * len(true & predicted) / (len(true) + len(predicted))


def test_labels_that_the_gold_lacks_are_not_scored():
    intents = lone("fly: to Oslo", "greet: hello")
    scores = score("nlu", intents, lone("fly: to [Oslo](city)", "fly: hello"))
    assert (scores["intent_accuracy"], scores["slot_f1"], scores["utterance_accuracy"]) == (0.5, None, 0.5)
    assert NluScorer(intents).metric == "intent_accuracy"
    scores = score("nlu", lone(": to [Oslo](city)"), lone("fly: to [Oslo](city)"))
    assert (scores["intent_accuracy"], scores["slot_f1"], scores["utterance_accuracy"]) == (None, 1, 1)


@pytest.mark.parametrize(
    ("gold", "found", "right"),
    [
        ("a+b: to [Oslo](city), please", "b+a: to  [Oslo](city) , please", True),
        ("a#b: to [NYC](city:New York)", "a+b: to [NYC](city)", True),
        ("a+b: to [Oslo](city)", "a: to [Oslo](city)", False),
        ('a: [Oslo]{"entity": "city", "role": "to"}', 'a: [Oslo]{"entity": "city", "role": "from"}', False),
        ('a: [Oslo]{"entity": "city", "group": "1"}', 'a: [Oslo]{"entity": "city", "group": 1}', True),
        ("a: [Oslo](city) or Oslo", "a: Oslo or [Oslo](city)", False),
    ],
)
def test_what_counts_as_the_same(gold, found, right):
    assert score("nlu", lone(gold), lone(found))["utterance_accuracy"] == right


def test_scoring_can_be_limited_to_some_intents():
    assert score("nlu", GOLD, FOUND, domains=["fly"])["slot_f1"] == 2 / 3
    with pytest.raises(ReparleyError, match="intent 'fyl'"):
        score("nlu", GOLD, FOUND, domains=["fyl"])


def test_only_the_users_turns_of_a_dialogue_count():
    gold = dialogue(user("To [Oslo](city)"), system("On [Monday](day)?"), user("On [Friday](day)"))
    found = dialogue(user("To [Oslo](city)"), system("On Monday?"), user("On Friday"))
    scores = score("nlu", [gold], [found])
    assert (scores["slot_f1"], scores["utterances"], list(scores["slots"])) == (
        2 / 3,
        2,
        ["travel-city", "travel-day"],
    )
