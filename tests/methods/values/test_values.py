"""Replacing values in dialogues that have labels alone, or a service's results."""

import re
from datetime import date

import pytest
from msgspec.structs import replace

from builders import DOMAIN, dialogue, spanned, system, texts, user
from reparley import Corpus, ReparleyError, augment
from reparley.demo.corpus import demo_corpus, demo_database
from reparley.dialogue.corpus import Service, Slot
from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.model import Act, Call
from reparley.methods.values import Values


def copies(source, count=12, method=None, **options):
    return list(augment(source, recipe=[method or Values()], copies=count, originals=False, **options))


def state(copy, slot, turn=-1):
    return [t for t in copy.turns if t.states][turn].states[0].values[slot][0]


def spoken(turn, **canonical):
    """A turn whose marked values have canonical forms."""
    acts = [replace(act, canonical=(canonical.get(act.slot, act.values[0]),)) for act in turn.acts]
    return replace(turn, acts=tuple(acts))


def test_a_value_changes_in_mentions_that_have_no_label():
    made = copies(dialogue("To [Oslo](city) please", system("OSLO, then. Enjoy oslo!")))
    assert len(made) == 12
    for copy in made:
        (city,) = copy.turns[0].acts[0].canonical
        assert texts(copy) == (f"To {state(copy, 'city')} please", f"{city}, then. Enjoy {city.lower()}!")


def test_a_change_of_mind_stays_one():
    made = copies(dialogue("To [Oslo](city)", system("Sure"), "No, make it [Rome](city)"))
    assert made
    assert all(len({state(copy, "city", 0), state(copy, "city", 1), "Oslo", "Rome"}) == 4 for copy in made)


def test_the_forms_of_a_time_move_together():
    asked = spoken(user("At [half past 11 in the morning](time)"), time="11:30")
    confirmed = spoken(system("So [11:30 am](time)?"), time="11:30")
    made = copies(dialogue(asked, confirmed))
    assert len(made) > 5
    for copy in made:
        (new,) = {turn.acts[0].canonical[0] for turn in copy.turns}
        assert new != "11:30"
        assert all(find_mentions(turn.text, new) for turn in copy.turns)


def test_a_shorter_stay_stays_shorter_when_its_number_fills_another_slot_too():
    turns = user("With 4 stars", stars="4"), user("For 4 nights", stay="4"), user("Then 2 nights", stay="2")
    assert {state(copy, "stay") for copy in copies(dialogue(*turns))} == {"3"}


def test_a_dinner_stays_in_the_evening():
    made = copies(dialogue("Dinner at [18:00](time)"))
    assert made
    assert all("17:00" <= state(copy, "time") < "21:00" for copy in made)


def test_a_stay_keeps_its_length():
    turn = user("From [March 4th](check_in_date) until [the 6th](check_out_date)")
    made = copies(dialogue(spoken(turn, check_in_date="2019-03-04", check_out_date="2019-03-06")))
    assert len(made) > 5
    for copy in made:
        arrival, departure = (date.fromisoformat(act.canonical[0]) for act in copy.turns[0].acts)
        assert (departure - arrival).days == 2
        assert all(find_mentions(copy.turns[0].text, str(day)) for day in (arrival, departure))


def test_a_spoken_category_changes_with_its_article():
    schema = {DOMAIN: Service({"fare": Slot(True, ("business", "economy"))})}
    source = dialogue(user("I want a business fare", fare="business"))
    (copy,) = copies(Corpus.of([source], schema))
    assert (texts(copy), state(copy, "fare")) == (("I want an economy fare",), "economy")


def test_a_person_keeps_their_gender():
    from faker.providers.person.en_US import Provider

    made = copies(dialogue("Send it to my sister [Amelia](recipient)"))
    assert made
    assert all(state(copy, "recipient") in Provider.first_names_female for copy in made)


@pytest.mark.parametrize(
    "turns",
    [
        ["To [Cambridge](city)", system("Cambrige is lovely")],
        ["To [San Francisco](city)", system("San Fran, as in Francisco?")],
        [user("Two, my wife and I", seats="2")],
        [user("Just one seat", seats="1")],
        [user("It is for my wife and me"), system("How many?"), user("Two", seats="2", stay_nights="2")],
        [user("I need 4 tickets", seats="4"), system("I booked for tickets")],
        ["Any [Hungarian](cuisine) food?", system("None."), user("No goulash, then")],
        [user("Four seats", seats="4"), system("The total is 80.80")],
        [user("Four seats", seats="4"), system("Sure"), user("Two dropped out, so two seats", seats="2")],
        ["At [5 pm](time)", system("Booked for 5.")],
        ["Play [Up](movie_name)", system("Turning it up")],
        [spoken(user("On [March 4th](date)"), date="2019-03-04"), system("A Monday, then")],
        ["Send it to my [Mom](recipient_name)"],
        ["How about a [quarter past 7 in the evening](time)?"],
        ["Play The [Aftermath](movie_name)"],
        ["[Sunnyvale](city), as I like the Santa Clara area"],
        [user("For five nights", stay="5"), system("So 6 days and five nights?", stay="5")],
        ["Events around the [District of Columbia](city) please"],
        [system("[Mcdonalds](restaurant_name)' burgers are good"), "I like [Mcdonalds](restaurant_name)"],
    ],
)
def test_a_value_stays_if_the_text_speaks_of_it_in_another_way(turns):
    assert copies(dialogue(*turns)) == []


def test_a_service_s_default_stays():
    confirmed = replace(system("For 2 people?"), acts=(Act("confirm", DOMAIN, "party_size", ("2",), ("2",)),))
    assert copies(dialogue("A table please", confirmed)) == []


def test_a_value_of_two_slots_becomes_one_that_both_can_hold():
    source = dialogue("Send an [orange](shade) one to [Orange](depot)")
    assert not [copy for copy in copies([source, dialogue("A [red](shade) one", id="e")]) if copy.id[0] == "d"]


def test_the_recipe_can_keep_a_slot():
    made = copies(dialogue("From [Oslo](origin) to [Rome](city)"), method=Values(keep=("origin",)))
    assert made
    assert all(spanned(copy.turns[0])[0] == "Oslo" != spanned(copy.turns[0])[1] != "Rome" for copy in made)


def test_a_misspelt_slot_to_keep_is_refused():
    with pytest.raises(ReparleyError, match="did you mean 'city'"):
        copies(demo_corpus(), method=Values(keep=("citty",)))


def test_held_out_dialogues_give_no_value():
    corpus = [dialogue("A [calm](mood) one"), dialogue("A [lively](mood) one now", id="e")]
    assert [state(copy, "mood") for copy in copies(corpus)] == ["lively", "calm"]
    assert [copy.id for copy in copies([corpus[0], replace(corpus[1], held_out=True)])] == ["e"]


def results(made):
    return [(call, row) for copy in made for turn in copy.turns for call in turn.calls for row in call.results]


@pytest.mark.parametrize("generated", [0, 1])
def test_an_entity_is_wholly_real_or_wholly_made_up(generated):
    real = {row["restaurant_name"]: row for row in demo_database()["Restaurants"]}
    phones = {row["phone_number"] for row in real.values()}
    found = results(copies(demo_corpus(), 4, Values(generated=generated)))
    rows = [row for call, row in found if call.domain == "Restaurants"]
    known = [row for row in rows if row["restaurant_name"] in real]
    assert all(real[row["restaurant_name"]].items() <= row.items() for row in known)
    assert all(row["phone_number"] not in phones for row in rows if row not in known)
    assert (len(known) > len(rows) / 2) == (generated == 0)


def test_made_up_neighbours_do_not_keep_the_address_that_the_old_ones_shared():
    rows = tuple({"city": "Oslo", "doctor_name": name, "address": "9 Elm Street"} for name in ("Ann Lee", "Bo Wu"))
    offer = system("[Ann Lee](doctor_name) is at [9 Elm Street](address)")
    found = results(
        copies(dialogue("In [Oslo](city)", replace(offer, calls=(Call("find", DOMAIN, {"city": "Oslo"}, rows),))))
    )
    assert len(found) == 24
    assert all(row["city"] != "Oslo" and row["address"] != "9 Elm Street" for _, row in found)


def test_the_user_s_row_is_taken_whole():
    mine = {"restaurant_name": "Chez Zed", "phone_number": "555-0000"}
    made = copies(demo_corpus(), 2, values={"Restaurants": [mine]})
    rows = [row for _, row in results(made) if row.get("restaurant_name") == "Chez Zed"]
    assert len(rows) > 20
    assert {row["phone_number"] for row in rows} == {"555-0000"}
    assert sum(bool(re.search("Chez Zed", " ".join(texts(copy)))) for copy in made) > 20


def test_the_user_s_values_come_before_all_others():
    made = copies(dialogue("To [Oslo](city) at [17:00](time)"), values={"city": ["Å", "Ys"], "time": ["8 pm"]})
    assert {texts(copy)[0] for copy in made} == {"To Å at 20:00", "To Ys at 20:00"}
