import re

import pytest
from msgspec.structs import replace

from builders import DOMAIN, dialogue, spanned, texts, user
from reparley import Act, Call, Corpus, Service, Slot, Span, State, Turn, augment, check, read
from reparley.dialogue.continuity import find_breaks
from reparley.dialogue.states import latest_states
from reparley.methods.volunteer.features import feature_of

OPTIONAL = {"has_wifi": "dontcare", "guests": "1", "price_range": "dontcare"}
SLOTS = {"city": Slot(), "hotel_name": Slot(), "phone": Slot(), "guests": Slot(True)}
SLOTS |= {"has_wifi": Slot(True), "price_range": Slot(True)}
INTENTS = [{"name": "Find", "required_slots": ["city"], "optional_slots": OPTIONAL}]
SCHEMA = {DOMAIN: Service(SLOTS, extra={"intents": INTENTS})}


def hotel(name, wifi="True", price="cheap"):
    return {
        "hotel_name": name,
        "city": "Oslo",
        "has_wifi": wifi,
        "price_range": price,
        "guests": "1",
        "phone": "555-0101",
    }


def act(name, slot="", value=None):
    return Act(name, DOMAIN, slot, *([(value,) if value else ()] * 2))


def search(*rows, opening="I need a hotel in [Oslo](city).", more=()):
    held = State(DOMAIN, {"city": ("Oslo",)}, "Find")
    text = f"I found {len(rows)} hotels. Aurora Inn is nice."
    offer = Turn(
        "system",
        text,
        (Span(text.index("Aurora"), text.index(" is nice"), "hotel_name", DOMAIN),),
        (act("inform_count", "count", str(len(rows))), act("offer", "hotel_name", "Aurora Inn")),
        calls=(Call("Find", DOMAIN, {"city": "Oslo"}, rows),),
    )
    taken = replace(held, values=held.values | {"hotel_name": ("Aurora Inn",)})
    return dialogue(
        replace(user(opening), states=(held,)),
        offer,
        *more,
        Turn("user", "That sounds good.", acts=(act("select"),), states=(taken,)),
        Turn("system", "Anything else?", acts=(act("req_more"),)),
    )


def copies(source, schema=SCHEMA):
    made = list(augment(Corpus.of([source], schema), only="volunteer", copies=80, originals=False))
    assert check(Corpus.of(made, schema)).faults == []
    assert not any(map(find_breaks, made))
    return made


def wishes(made, slot):
    return {copy.turns[0].states[0].values.get(slot, (None,))[0] for copy in made} - {None}


def test_a_wish_reaches_every_later_state_and_the_call_and_narrows_the_results():
    rows = hotel("Aurora Inn"), hotel("Birch Hotel", wifi="False"), hotel("Cedar Lodge")
    wanting = [copy for copy in copies(search(*rows)) if wishes([copy], "has_wifi")]
    assert wanting
    for copy in wanting:
        (call,) = copy.turns[1].calls
        assert "wifi" in copy.turns[0].text
        assert latest_states(copy.turns)[DOMAIN].values["has_wifi"] == ("True",) == (call.arguments["has_wifi"],)
        assert [row["hotel_name"] for row in call.results] == ["Aurora Inn", "Cedar Lodge"]
        assert copy.turns[1].text.startswith("I found 2 hotels.")
        assert copy.turns[1].acts[0].values == ("2",)


def test_only_what_the_offer_has_is_wished_for():
    made = copies(search(hotel("Aurora Inn", "False", "expensive"), hotel("Birch Hotel", "True", "expensive")))
    assert (wishes(made, "has_wifi"), wishes(made, "price_range")) == (set(), {"expensive", "dontcare"})


def test_no_wish_leaves_a_count_of_one_beside_a_plural():
    assert not wishes(copies(search(hotel("Aurora Inn"), hotel("Birch Hotel", wifi="False"))), "has_wifi")


def test_a_default_party_size_may_be_any_unless_the_user_hints_at_one():
    rows = hotel("Aurora Inn"), hotel("Birch Hotel")
    made = copies(search(*rows))
    assert wishes(made, "guests") == {"1", "2", "3", "4"}
    assert all(
        {row["guests"] for row in c.turns[1].calls[0].results} == (wishes([c], "guests") or {"1"}) for c in made
    )
    assert not wishes(copies(search(*rows, opening="I need a hotel in [Oslo](city) for my family.")), "guests")


def test_nobody_asks_for_what_they_have_wished_for():
    asking = Turn("user", "Has it got wifi?", acts=(act("request", "has_wifi"),), states=search().turns[0].states)
    answer = Turn("system", "It has.", acts=(act("inform", "has_wifi", "True"),))
    assert not wishes(copies(search(hotel("Aurora Inn"), hotel("Birch Hotel"), more=(asking, answer))), "has_wifi")


def test_a_question_about_the_offer_is_answered_from_its_row_and_changes_no_value():
    asked = [
        copy.turns[2:4]
        for copy in copies(search(hotel("Aurora Inn", "False"), hotel("Birch Hotel")))
        if copy.turns[4:]
    ]
    answers = {question.acts[0].slot: answer.text for question, answer in asked}
    assert (answers["has_wifi"], answers["phone"]) == ("No, it does not.", "The phone is 555-0101.")
    for question, _ in asked:
        assert question.states[0].requested == (question.acts[0].slot,)
        assert question.acts[0].slot not in question.states[0].values


def test_an_offer_may_be_taken_by_name():
    named = [
        copy.turns[-2] for copy in copies(search(hotel("Aurora Inn"), hotel("Birch Hotel"))) if copy.turns[-2].spans
    ]
    assert {(*spanned(turn), *turn.acts) for turn in named} == {
        ("Aurora Inn", act("select", "hotel_name", "Aurora Inn"))
    }


def test_no_wish_goes_against_the_users_own_unlabelled_words():
    rows = hotel("Aurora Inn", price="cheap"), hotel("Birch Hotel", price="cheap")
    schema = {DOMAIN: replace(SCHEMA[DOMAIN], slots=SLOTS | {"price_range": Slot(True, ("cheap", "pricey"))})}
    made = copies(search(*rows, opening="I need a pricey hotel in [Oslo](city)."), schema)
    assert made
    assert not wishes(made, "price_range")
    assert wishes(copies(search(*rows, opening="I need a ticket to [Oslo](city).")), "guests") == {"1"}


def test_a_services_placeholder_is_never_wished_for():
    rows = hotel("Aurora Inn", price="None"), hotel("Birch Hotel", price="None")
    assert wishes(copies(search(*rows)), "price_range") == {"dontcare"}


def test_no_party_size_is_added_that_a_later_service_would_take_over():
    source = search(hotel("Aurora Inn"), hotel("Birch Hotel"))
    taken_over = Turn("user", "A bus for the same 3.", states=(State("bus", {"seats": ("3",)}),))
    source = replace(source, turns=(*source.turns, taken_over, Turn("system", "Done.")))
    schema = SCHEMA | {"bus": Service({"seats": Slot(True)})}
    made = list(augment(Corpus.of([source], schema), only="volunteer", copies=40, originals=False))
    assert (wishes(made, "guests"), wishes(made, "has_wifi")) == (set(), {"True"})


def test_nobody_asks_what_the_offer_has_just_said():
    source = search(hotel("Aurora Inn"), hotel("Birch Hotel"))
    offer = replace(source.turns[1], text=f"{source.turns[1].text} It is cheap.")
    made = copies(replace(source, turns=(source.turns[0], offer, *source.turns[2:])))
    assert {copy.turns[2].acts[0].slot for copy in made if copy.turns[4:]} == {"has_wifi", "phone"}


@pytest.mark.parametrize(
    ("slot", "question"),
    [
        ("serves_wine", "Does it serve wine?"),
        ("pets_welcome", "Does it allow pets?"),
        ("isUnisex", "Is it unisex?"),
        ("furnished", "Is it furnished?"),
        ("good_for_kids", "Is it good for kids?"),
        ("shared_ride", None),
        ("flag2", None),
    ],
)
def test_a_flags_name_says_how_to_speak_of_it(slot, question):
    assert getattr(feature_of(slot), "question", None) == question


def test_real_copies_keep_their_sources_words_and_final_values(corpora):
    corpus = read(corpora / "sgd" / "dev" / "dialogues_001.json")
    sources = {source.id: source for source in corpus}
    made = list(augment(corpus, only="volunteer", copies=1, originals=False))
    assert len(made) > len(sources) / 2
    for copy in made:
        source = sources[copy.origin.source]
        assert re.findall(r"\w+", texts(source)[0])[:3] == re.findall(r"\w+", texts(copy)[0])[:3]
        for domain, state in latest_states(source.turns).items():
            kept = latest_states(copy.turns)[domain].values
            assert all(set(forms) & set(kept[slot]) for slot, forms in state.values.items())
