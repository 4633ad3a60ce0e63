import pytest
from msgspec.structs import replace

from builders import dialogue, system, user
from reparley.dialogue.source import Source
from reparley.dialogue.spoken.heard import heard, ordinal_in_words
from reparley.guard.delivery import reject_delivery

SAID = "No, pets are a must. I can't leave [Oslo](city) before [7:30 pm](time)."


def verdict(before, after):
    return reject_delivery(Source(before, {}), Source(after, {}))


def delivered(marked):
    """The source's turn in other words, with its canonical values."""
    turn = user(marked)
    acts = [replace(new, canonical=old.canonical) for old, new in zip(user(SAID).acts, turn.acts, strict=True)]
    return dialogue(replace(turn, acts=tuple(acts)))


@pytest.mark.parametrize(
    ("marked", "reason"),
    [
        ("no, pets are a must i can't leave [oslo](city) before [seven thirty p m](time)", None),
        ("Um, no, pets are a must. I, uh, I can't leave [Oslo](city) before [7:30 pm](time).", None),
        ("No, pets are a must. I can't leave Rome, I mean [Oslo](city) before [7:30 pm](time).", None),
        ("No, pets are a must. I can't leave [Oslo](city), I mean Rome, before [7:30 pm](time).", "words changed"),
        ("No, pets are a must. I can't leave Rome, [Oslo](city) before [7:30 pm](time).", "words changed"),
        ("no pets are a must i can't leave [oslo](city) before [7:30 pm](time)", "words changed"),
        ("No, pets are a must. I can leave [Oslo](city) before [7:30 pm](time).", "words changed"),
        ("No, pets are a must. I can't leave [Oslo](city) be four [7:30 pm](time).", "words changed"),
        ("No, pets are a must. I can't leave [Oslo](city) before [seven thirty](time).", "labels changed"),
    ],
)
def test_only_the_marks_of_speech_pass(marked, reason):
    assert verdict(dialogue(SAID), delivered(marked)) == reason


def test_canonical_values_and_the_systems_turns_may_not_change():
    source = dialogue("To [Oslo](city)", system("When?"))
    assert verdict(source, dialogue("To [oslo](city)", system("When?"))) == "labels changed"
    assert verdict(source, dialogue("To [Oslo](city)", system("when"))) == "protected turn"


def test_labels_must_follow_the_text():
    source = dialogue("To [Oslo](city)")
    assert verdict(source, replace(source, turns=(replace(source.turns[0], text="to oslo"),))) == "span mismatch"


def test_every_day_of_a_month_is_heard_alike_in_words():
    assert [
        ordinal_in_words(day) for day in (8, 9, 12, 20, 31)
    ] == "eighth ninth twelfth twentieth thirty-first".split()
    assert len({heard(ordinal_in_words(day)) for day in range(1, 32)}) == 31
    assert heard("The twenty first of May") == heard("the 21st of may")
