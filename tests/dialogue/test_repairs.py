import pytest
from msgspec.structs import replace

from builders import DOMAIN, dialogue, system, user
from reparley import Act, Dialogue, Service, Slot, Span, State, Turn
from reparley.dialogue.excuses import real_faults
from reparley.dialogue.repairs import repair
from reparley.dialogue.source import Source


def holding(turn, **values):
    return replace(turn, states=(State(DOMAIN, {slot: (value,) for slot, value in values.items()}),))


def spanning(text, said, value):
    start = text.index(said)
    span, act = Span(start, start + len(said), "x", DOMAIN, value), Act("inform", DOMAIN, "x", (value,))
    return Source(Dialogue("d", (Turn("system", text, (span,), (act,)),)), {})


def repaired(broken, schema=None):
    source, made = repair(Source(broken, schema or {}))
    assert bool(made) == (source.dialogue != broken)
    return source.dialogue


@pytest.mark.parametrize(
    ("said", "value", "is_real"),
    [
        ("hotels", "hotel", False),
        ("moderately", "moderate", False),
        ("center", "centre", False),
        ("any area", "dontcare", False),
        ("same day", "tuesday", False),
        ("after 9:45", "09:45", False),
        ("after 9:45", "10:00", True),
        ("Kimmoy", "Kymmoy", True),
        ("hotel", "guesthouse", True),
        ("inexpensive", "expensive", True),
    ],
)
def test_a_span_in_other_words_is_kept_from_methods_but_not_reported(said, value, is_real):
    source = spanning(f"Well, {said} then", said, value)
    assert len(source.faults) == 1
    assert bool(real_faults(source)) == is_real


@pytest.mark.parametrize(
    ("text", "slot", "value", "is_real"),
    [
        ("From cambrige please", "departure", "cambridge", False),
        ("Find Christ's College", "name", "christ college", False),
        ("Arrive by 1515hrs", "time", "15:15", False),
        ("Arrive by 19:15", "time", "09:15", True),
        ("Find Pizza Express", "name", "pizza hut", True),
    ],
)
def test_a_value_that_was_said_loosely_is_not_reported(text, slot, value, is_real):
    source = Source(dialogue(holding(user(text), **{slot: value})), {})
    assert [fault.kind for fault in source.faults] == ["value-not-spoken"]
    assert bool(real_faults(source)) == is_real


@pytest.mark.parametrize("offsets", [(8, 11), (0, 3), (7, 99)])
def test_a_span_moves_to_its_value(offsets):
    right = dialogue("Fly to [Oslo](city) now")
    assert repaired(dialogue(replace(right.turns[0], spans=(Span(*offsets, "city", DOMAIN),)))) == right


@pytest.mark.parametrize("marked", ["Fly to [Oslo](city), yes, Oslo", "Fly at [2](time)"])
def test_a_span_stays_if_its_place_is_in_doubt(marked):
    turn = user(marked)
    broken = dialogue(replace(turn, spans=(replace(turn.spans[0], start=0, end=3),)))
    assert repaired(broken) == broken


def test_a_value_that_lost_its_last_letter_is_completed_in_span_and_act():
    text = "Try the Acorn House today"
    assert repaired(spanning(text, "Acorn House", "Acorn Hous").dialogue) == (
        spanning(text, "Acorn House", "Acorn House").dialogue
    )


def test_a_value_is_spelt_as_the_schema_spells_it():
    schema = {DOMAIN: Service({"seat": Slot(True, ("first class", "economy"))})}
    right, wrong = (dialogue(user("Up front", seat=seat), "Thanks") for seat in ("first class", "First-Class"))
    assert repaired(wrong, schema) == right
    assert repaired(unknown := dialogue(user("Up front", seat="premium")), schema) == unknown


@pytest.mark.parametrize(
    ("marked", "later", "is_mended"),
    [
        ("I need [3](nights) nights.", "Thanks", True),
        ("Could you book [3](nights) nights?", "Thanks", True),
        ("Is it free for [3](nights) nights?", "Thanks", False),
        ("Two or [3](nights) nights.", "Thanks", False),
        ("I need [3](nights) nights.", "Make it 3.", False),
    ],
)
def test_a_late_state_catches_up_only_with_a_plain_wish(marked, later, is_mended):
    late = dialogue(holding(user(marked)), system("Fine."), holding(user(later), nights="3"))
    assert repaired(late).turns[0].states[0].values == ({"nights": ("3",)} if is_mended else {})


def test_a_mistyped_time_becomes_the_one_that_was_said_in_every_state():
    turns = user("Leave at [19:15](time)"), system("Fine."), user("Thanks")
    wrong = dialogue(*(holding(turn, time="09:15") if turn.speaker == "user" else turn for turn in turns))
    assert repaired(wrong) == dialogue(*turns)
