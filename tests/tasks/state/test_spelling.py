import pytest

from builders import DOMAIN, dialogue, user
from reparley.tasks.state.spelling import SlotSpelling, Speller, Spellings, form_said

KEY = (DOMAIN, "name")


def slots_of(*dialogues, known=()):
    spellings = Spellings()
    for one in dialogues:
        spellings.add(one)
    return spellings.after(known)


@pytest.mark.parametrize(
    ("written", "text", "label"),
    [
        ("san jose", "To San Jose, please.", "San Jose"),
        ("p . f . chang ' s", "At P.F. Chang's!", "P.F. Chang's"),
        ("yahoo !", "Try Yahoo! first.", "Yahoo!"),
        ("la", "A place in LA.", "LA"),
        ("strasse", "Die Straße.", "Straße"),
        ("京", "去北京", "京"),
        ("dontcare", "Any.", "dontcare"),
        ("4", "For four of us.", "4"),
        ("Bonn", "To Bonnyrigg.", None),
    ],
)
def test_a_value_is_spelt_as_it_was_said(written, text, label):
    assert Speller([SlotSpelling(*KEY)], {}).label(KEY, written, [text]) == label


def test_labels_that_differ_from_the_text_keep_their_own_spelling():
    slots = slots_of(dialogue(user("A Guest House in Ely, economy.", name="guesthouse", fare="Economy")))
    speller = Speller(slots, {})
    assert speller.label(KEY, "guest house", ["a guest house"]) == "guesthouse"
    assert speller.label(KEY, "the Lodge", ["At The Lodge."]) == "the lodge"
    assert speller.label(KEY, "the inn", ["That one."]) == "the inn"
    assert speller.label((DOMAIN, "fare"), "economy", ["economy"]) == "Economy"


def test_known_slots_keep_their_places():
    known = slots_of(dialogue("To [Oslo](to)."))
    assert [slot.slot for slot in slots_of(dialogue("[Bonn](from) to [Rome](to)."), known=known)] == ["to", "from"]


def test_the_form_that_is_taught_is_the_one_said_last():
    assert form_said(("March 3rd", "tomorrow"), ["Yes, tomorrow.", "On March 3rd?"]) == "tomorrow"
