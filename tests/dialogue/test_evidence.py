import pytest
from msgspec.structs import replace

from builders import DOMAIN, dialogue, user
from reparley.dialogue.model import Act
from reparley.dialogue.source import Source


def free(*turns):
    wording = Source(dialogue(*turns), {}).wordings.get(len(turns) - 1)
    return [word.text for word in wording.free] if wording else []


def doing(text, *acts):
    return replace(user(text), acts=tuple(Act(name, DOMAIN, canonical=()) for name in acts))


@pytest.mark.parametrize(
    ("turn", "words"),
    [
        (user("I want to leave from [Oslo](city), not later"), ["I", "want"]),
        (user("I really want something fancy please", price="expensive"), ["please"]),
        (user("It is just me actually", seats="1"), ["actually"]),
        (user("I actually have no preference", city="dontcare"), ["actually"]),
        (user("We need the table at the old mill", name="the old mill"), ["We", "need", "the", "table"]),
        (user("I want it by 7 in the morning", time="07:00"), ["I", "want", "it"]),
        (user("I do n't want a one - way ticket to [Oslo](city)"), ["I", "want", "a"]),
        (doing("Is it a furnished flat?", "request"), ["it", "a"]),
        (doing("That will do me", "affirm"), []),
        (doing("Yes that will do", "affirm"), ["that", "will", "do"]),
        (user("Please do."), []),
        (user("I want to get in by [9:45](time)"), ["I", "want"]),
        (user("Is [Allenbell](name) a guesthouse or a hotel?"), ["a"]),
        (user("[Oslo](city) is where I am headed"), ["is", "I", "am"]),
    ],
)
def test_only_words_that_carry_no_label_are_free(turn, words):
    assert free(turn) == words


def test_a_value_from_an_earlier_turn_is_still_protected():
    assert "the" not in free("Book [the old mill](name)", "I do like the old mill")


def test_anchors_hold_spans_unmarked_values_and_stray_numbers():
    turn = user("Four seats to [Oslo](city) in coach 12, nothing fancy", seats="4", price="cheap")
    spoken, unspoken = Source(dialogue(turn), {}).anchors[0]
    assert [(turn.text[a.start : a.end], a.slot) for a in spoken] == [
        ("Four", "seats"),
        ("Oslo", "city"),
        ("12", ""),
    ]
    assert [label.value for label in unspoken] == ["cheap"]
