"""A user may use any words that do the same. Each freedom has a planted fault beside it."""

import pytest

from benchmarks.correctness.sample import sample
from tests.benchmarks.dialogues import DATABASE, NEW_STAY, SCHEMA, stay, table

TRIP = {"origin": "Ely", "destination": "York"}


def exchange(name, question, text, acts):
    """A question and its answer in SGD's layout. `acts` holds bare acts, and slots with their values."""
    values = {slot: value for slot, value in acts.items() if value}
    actions = [
        {"act": "INFORM", "slot": key, "values": [value], "canonical_values": [value]}
        if value
        else {"act": key.partition(" ")[0], "slot": key.partition(" ")[2], "values": [], "canonical_values": []}
        for key, value in acts.items()
    ]
    state = {
        "active_intent": "Go",
        "requested_slots": [key.split()[1] for key in acts if key.startswith("REQUEST ")],
        "slot_values": {slot: [value] for slot, value in values.items()},
    }
    frame = {"service": "Trips_1", "actions": actions, "slots": [], "state": state}
    turns = [
        {"speaker": "SYSTEM", "utterance": question, "frames": []},
        {"speaker": "USER", "utterance": text, "frames": [frame]},
    ]
    return [{"dialogue_id": name, "turns": turns}]


@pytest.fixture
def reworded(write, kinds):
    write("schema.json", [])

    def find(old, new, acts, question="Well?"):
        return kinds(exchange("1", question, old, acts), exchange("1~1", question, new, acts))

    return find


@pytest.mark.parametrize(
    ("acts", "old", "right", "wrong", "kind"),
    [
        ({"AFFIRM": ""}, "Yes, thanks.", "Those details are fine.", "Thanks.", "yes-no-lost"),
        ({"AFFIRM": ""}, "That is correct.", "Yep.", "No, that is correct.", "yes-no-added"),
        ({"NEGATE": ""}, "No, thanks.", "Nope, I'd rather not.", "Thanks a lot.", "yes-no-lost"),
        ({"NEGATE": ""}, "No, I don't need it.", "Not for now.", "Yes, I don't need it.", "yes-no-added"),
        ({"NEGATE": ""}, "No, I do not want it.", "I want nothing.", "No, I want it.", "negation-lost"),
        ({"NEGATE": ""}, "No, I want a bus.", "No, not that. A bus.", "No, I don't want a bus.", "negation-added"),
        ({"NEGATE": ""}, "No, a bus.", "No, scratch that. A bus.", "Sorry, scratch that. A bus.", "yes-no-lost"),
        ({"GOODBYE": ""}, "That is all.", "I'm done.", "I need nothing more.", "negation-added"),
        ({"fare": "dontcare"}, "I don't care.", "I have no preference.", "I don't know.", "indifference-lost"),
        ({"REQUEST price": ""}, "How much is it?", "What does it cost?", "Where is it?", "request-lost"),
        ({"SELECT": ""}, "Sounds good.", "That is the one I want.", "Good, for one.", "number-added"),
        ({"SELECT": ""}, "That one, a one way fare.", "That one way fare.", "That one, a way fare.", "number-lost"),
        ({"arrive": "09:00"}, "The bus arrives by 9:00.", "I get there by 9:00.", "By 9:00.", "role-word-lost"),
        ({"day": "Monday"}, "Stay starting Monday.", "Stay Monday.", "Stay until Monday.", "role-word-changed"),
        ({"seats": "1"}, "One ticket.", "I like that one. 1 seat.", "I like that one. 2 seats.", "number-added"),
        (TRIP, "From Ely to York.", "Heading to York, leaving Ely.", "Go from York to Ely.", "role-word-changed"),
        (TRIP, "From Ely to York.", "York is my destination, from Ely.", "York and Ely.", "role-word-lost"),
        (TRIP, "From Ely to the York.", "From Ely to teh York.", "Form Ely to the York.", "role-word-lost"),
        (TRIP, "Ely, York.", "Out of Ely, into York.", "Into Ely, out of York.", "role-word-added"),
        (TRIP, "From Ely to York. Ely, yes.", "Yes, to York from Ely.", "Yes, off to York.", "value-lost"),
        ({"leave": "09:00"}, "Leave after 9:00.", "Departing after 9:00.", "Leave by 9:00.", "role-word-changed"),
        ({"leave": "09:00"}, "Leave after 9:00.", "Set off later than 9:00.", "Leave at 9:00.", "role-word-lost"),
        ({"leave": "09:00"}, "Leave at 9:00.", "I start at 9:00.", "I get in at 9:00.", "role-word-changed"),
        (
            {"check_in_date": "2019-03-04"},
            "Check in on March 4th.",
            "I arrive on March 4th.",
            "I leave on March 4th.",
            "role-word-changed",
        ),
        (
            {"return_date": "2019-03-04"},
            "I want to be back by March 4th.",
            "Returning March 4th.",
            "I want to be back after March 4th.",
            "role-word-changed",
        ),
        (
            {"seats": "2", "days": "3"},
            "2 people for 3 nights.",
            "Stay 3 nights, with 2 guests.",
            "Stay 2 nights, with 3 guests.",
            "role-word-changed",
        ),
        ({"seats": "2", "days": "2"}, "2 people, 2 nights.", "2 days for 2.", "Just 2 of us.", "number-lost"),
        (
            {"GOODBYE": ""},
            "That is everything I need today.",
            "That covers it.",
            "That covers tomorrow.",
            "value-added",
        ),
        ({"date": "2019-03-01"}, "I need it today.", "Today suits me.", "Soon suits me.", "value-lost"),
    ],
)
def test_other_words_pass_and_other_meanings_do_not(reworded, acts, old, right, wrong, kind):
    assert reworded(old, right, acts) == set()
    assert kind in reworded(old, wrong, acts)


def test_a_bare_value_is_enough_only_when_its_slot_was_asked_for(reworded):
    turn = "I go from Ely.", "Ely, please.", {"origin": "Ely"}
    assert reworded(*turn, question="Where are you leaving from?") == set()
    assert reworded(*turn, question="Where will you arrive?") == {"role-word-lost"}
    assert reworded("I go from Ely.", "I go Ely.", turn[2], question="Where from?") == {"role-word-lost"}


@pytest.fixture
def hotels(write, kinds):
    files = [write(f"db/{domain}_db.json", rows) for domain, rows in DATABASE.items()]

    def find(turn, old, new):
        source, copy = stay(), stay(NEW_STAY)
        source["log"][turn]["text"], copy["log"][turn]["text"] = old, new
        return kinds({"A": source}, {"A~1": copy}, db=files[0].parent)

    return find


def test_an_unlabelled_yes_stays_a_yes(hotels):
    assert hotels(4, "Yes , book it please .", "Sure , go ahead .") == set()
    assert hotels(4, "Yes , book it please .", "Tell me more .") == {"yes-no-lost"}


def test_stars_are_not_nights(hotels):
    assert hotels(5, "Booked for 4 nights .", "Booked for 4 nights .") == set()
    assert "entity-details" in hotels(5, "It has 4 stars .", "It has 4 stars .")


def listed(text, first, origin=None):
    turn = {"text": text, "metadata": {}, "span_info": [["Hotel-Inform", "Area", "north", first, first]]}
    return [{"log": [turn]} | ({"reparley_origin": {"source": origin}} if origin else {})]


def test_a_list_of_untokenised_dialogues_counts_spans_in_tokens(kinds):
    source = listed("I am in the north.", 4)
    assert kinds(source, source + listed("Well, I'm in the north.", 6, "1")) == set()
    assert kinds(source, listed("Well, I'm in the north.", 4, "1")) == {"span"}


def shortened(turns):
    copy = table(id="1~1") | {"reparley_origin": {"source": "1", "methods": ["mix"]}}
    return copy | {"turns": [copy["turns"][index] for index in turns]}


def test_a_restructured_copy_is_judged_by_itself(write, kinds):
    write("schema.json", SCHEMA)
    assert kinds([table()], [shortened([0, 1, 2, 3])]) == set()
    assert "speakers" in kinds([table()], [shortened([0, 2, 3])])
    assert "state-ungrounded" in kinds([table()], [shortened([4, 5])])


def test_a_sample_shows_where_turns_come_from_and_new_wordings_whole(write):
    [shown] = sample(write("a.json", [table()]), write("b.json", [shortened([0, 1, 4, 5])]), count=1)
    assert "\n2U<4 No, make it" in shown
    source, copy = (
        exchange(*names, {}) for names in (("1", "Well?", "Sounds good."), ("1~1", "Well?", "I'm sold"))
    )
    assert "[Sounds good. ⇒ I'm sold]" in sample(write("c.json", source), write("d.json", copy), count=1)[0]
