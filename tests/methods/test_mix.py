from itertools import islice

import pytest
from msgspec.structs import replace

from builders import spanned, system, texts, user
from reparley import Corpus, augment, check, read, write
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.model import Call, Dialogue, Goal, State, Target
from reparley.dialogue.states import latest_states, state_changes
from reparley.methods.base import Context
from reparley.methods.borrowing import donors
from reparley.methods.mix import Mix


def exchange(domain, said, reply, **carried):
    """A user's turn and its reply. Its state has the marked values and those that are carried over."""
    turns = [
        replace(
            turn,
            spans=tuple(replace(span, domain=domain) for span in turn.spans),
            acts=tuple(replace(act, domain=domain) for act in turn.acts),
        )
        for turn in (user(said), system(reply))
    ]
    values = {act.slot: act.values for act in turns[0].acts} | {slot: (v,) for slot, v in carried.items()}
    return replace(turns[0], states=(State(domain, values),)), turns[1]


def talk(id, *exchanges, **fields):
    turns = tuple(turn for pair in exchanges for turn in pair)
    return Dialogue(id, turns, tuple(latest_states(turns)), **fields)


def coach(city):
    return exchange("coach", f"A coach to [{city}](city), please.", "Your seat is booked.")


def dinner(food, city, said="I would also like [{}](food) food there."):
    return exchange("restaurant", said.format(food), f"I found one in [{city}](city).", city=city)


def taxi(time):
    return exchange("taxi", f"I also need a taxi at [{time}](time).", "It is on its way.")


def mixed(corpus, copies=1, seed=0, **settings):
    made = list(augment(corpus, recipe=[Mix(**settings)], copies=copies, seed=seed, originals=False))
    assert check(Corpus.of(made)).faults == []
    return made


def values(dialogue):
    return {domain: state.values for domain, state in latest_states(dialogue.turns).items()}


PAIR = [talk("a", coach("Oslo"), dinner("Thai", "Oslo")), talk("b", coach("Bergen"), dinner("Greek", "Bergen"))]


def test_a_carried_value_becomes_the_heads():
    copy = mixed(PAIR)[0]
    assert texts(copy)[2:] == ("I would also like Greek food there.", "I found one in Oslo.")
    assert values(copy) == {"coach": {"city": ("Oslo",)}, "restaurant": {"food": ("Greek",), "city": ("Oslo",)}}
    assert spanned(copy.turns[3]) == ["Oslo"]
    assert (copy.origin.source, copy.origin.donors) == ("a", ("b",))


def test_a_value_that_the_head_cannot_give_refuses_the_mix():
    nowhere = talk(
        "c", exchange("coach", "A coach at [5 pm](time).", "Your seat is booked."), dinner("Thai", "Oslo")
    )
    assert [copy for copy in mixed([nowhere, PAIR[1]]) if copy.origin.source == "c"] == []


def test_a_piece_that_speaks_of_a_removed_domain_is_refused():
    lodging = exchange("hotel", "A room for [Ada Quill](guest), please.", "Done.")
    near = talk("c", lodging, coach("Bergen"), dinner("Greek", "Bergen", "And [{}](food) food by the hotel."))
    assert [copy for copy in mixed([PAIR[0], near], copies=4) if copy.origin.source == "a"] == []


def test_held_out_dialogues_give_nothing():
    assert mixed([PAIR[0], replace(PAIR[1], held_out=True)]) == [replace(PAIR[1], held_out=True)]


TRIPS = [
    talk(id, coach(city), dinner(food, city), taxi(time))
    for id, city, food, time in [
        ("a", "Oslo", "Thai", "5 pm"),
        ("b", "Bergen", "Greek", "6 pm"),
        ("c", "Lund", "Cuban", "7 pm"),
    ]
]


def endings(**settings):
    made = [copy for seed in range(4) for copy in mixed(TRIPS, 4, seed, **settings) if copy.origin.source == "a"]
    return {(values(copy)["restaurant"]["food"][0], values(copy)["taxi"]["time"][0]) for copy in made}


def test_the_two_readings_of_a_splice():
    last_only = {("Thai", "6 pm"), ("Thai", "7 pm")}
    assert endings(splice="segment") == {("Greek", "5 pm"), ("Cuban", "5 pm")} | last_only
    assert endings(splice="remainder") == {("Greek", "6 pm"), ("Cuban", "7 pm")} | last_only


def test_further_rounds_take_further_donors():
    assert {("Greek", "7 pm"), ("Cuban", "6 pm")} & endings(rounds=2)
    assert all(len(copy.origin.donors) == 2 for copy in mixed(TRIPS, rounds=2))


def test_the_goal_goes_with_the_turns():
    def with_goal(dialogue, city, food):
        targets = (Target("coach", {"city": city}), Target("restaurant", {"city": city, "food": food}))
        sentences = (f"You need a coach to {city}", f"You also want a restaurant with {food} food in {city}")
        return replace(dialogue, goal=Goal(targets, sentences))

    copy = mixed([with_goal(PAIR[0], "Oslo", "Thai"), with_goal(PAIR[1], "Bergen", "Greek")])[0]
    assert copy.goal == with_goal(PAIR[0], "Oslo", "Greek").goal


def test_delexicalised_responses_stay_as_they_are():
    def blank(dialogue):
        reply = replace(dialogue.turns[3], text="[value_name] is in [value_city].", spans=(), acts=())
        return replace(dialogue, turns=(*dialogue.turns[:3], reply))

    copy = mixed([blank(dialogue) for dialogue in PAIR])[0]
    assert copy.turns[3].text == "[value_name] is in [value_city]."
    assert values(copy)["restaurant"] == {"food": ("Greek",), "city": ("Oslo",)}


def test_the_sample_of_donors_is_bounded_and_ignores_the_order(monkeypatch):
    monkeypatch.setattr(donors, "MAX_DONORS", 10)
    many = [replace(PAIR[0], id=str(number)) for number in range(60)]

    def sample(dialogues):
        found = donors.sample_donors(Context(Inventory(), corpus=Corpus.of(dialogues)), lambda _: ["any"])
        return [script.dialogue.id for script in found["any"]]

    assert len(sample(many)) == 10
    assert sample(many) == sample(many[::-1])


@pytest.mark.parametrize(
    "name", ["sgd/train/dialogues_061.json", "multiwoz/MultiWOZ_2.1/test.json", "multiwoz/MultiWOZ_2.2/dev"]
)
@pytest.mark.parametrize("method", ["mix", "recombine", "sequential"])
def test_real_copies_are_read_back_as_written(corpora, tmp_path, name, method):
    whole = read(corpora / name)
    some = Corpus.of(islice(whole, 12 if method == "recombine" else 50), whole.schema)
    made = list(augment(some, only=method, copies=1, originals=False))
    write(
        Corpus(parts=Corpus.of(made).parts, schema=whole.schema, format=whole.format, extra=whole.extra),
        tmp_path / "out",
    )
    assert made
    for before, after in zip(made, read(tmp_path / "out"), strict=True):
        assert (texts(after), after.origin) == (texts(before), before.origin)
        assert state_changes(after.turns) == state_changes(before.turns)


def sights(said="And a [museum](type), please.", reply="There is one."):
    return exchange("attraction", said, reply)


@pytest.mark.parametrize(
    ("said", "reply", "fits"),
    [
        ("I also need a taxi at [6 pm](time).", "It is on its way.", True),
        ("I need a taxi between the two places at [6 pm](time).", "It is on its way.", False),
        ("I also need a taxi at [6 pm](time).", "It is on its way. Enjoy your meal!", False),
        ("My sister needs a taxi at [6 pm](time).", "It is on its way.", False),
        ("I also need a taxi at [6 pm](time).", "Done. As to your earlier question, I cannot say.", False),
    ],
)
def test_a_remark_on_turns_that_the_head_lacks_refuses_the_mix(said, reply, fits):
    eating = exchange("restaurant", "My sister likes [Thai](food) food.", "I know a place.")
    donor = talk("donor", eating, sights(), exchange("taxi", said, reply))
    made = mixed([talk("head", sights(), taxi("5 pm")), donor])
    assert any(copy.origin.source == "head" for copy in made) == fits


@pytest.mark.parametrize(("lead", "fits"), [("I see.", True), ("I can do the booking myself.", False)])
def test_a_reply_to_an_offer_to_book_does_not_follow_a_booking(lead, fits):
    offer = exchange("coach", "A coach to [Bergen](city), please.", "Shall I book it?")
    donor = talk("donor", offer, exchange("taxi", f"{lead} Get me a taxi at [6 pm](time).", "It is on its way."))
    made = mixed([talk("head", coach("Oslo"), taxi("5 pm")), donor])
    assert any(copy.origin.source == "head" for copy in made) == fits


@pytest.mark.parametrize(
    ("reply", "fits"),
    [("Where to?", True), ("Are you going to Bergen as well?", False), ("One waits near your stop.", False)],
)
def test_the_system_does_not_liken_to_what_the_head_lacks(reply, fits):
    donor = talk("donor", coach("Bergen"), exchange("taxi", "I also need a taxi at [6 pm](time).", reply))
    made = mixed([talk("head", coach("Oslo"), taxi("5 pm")), donor])
    assert any(copy.origin.source == "head" for copy in made) == fits


def test_an_address_that_only_a_result_holds_is_carried_too():
    def outing(id, name, address, said):
        asked, offered = exchange("restaurant", "Find me [Thai](food) food.", f"Try [{name}](restaurant_name).")
        call = Call("Find", "restaurant", {}, ({"restaurant_name": name, "address": address},))
        ride = exchange("taxi", said.format(f"[{address}](destination_address)"), "It is on its way.")
        return talk(id, (asked, replace(offered, calls=(call,))), ride)

    first = outing("a", "Lime Leaf", "4 Quay Street", "A taxi to {}, please.")
    second = outing("b", "Siam Garden", "19 Mill Road", "Take me there, to {}.")
    assert texts(mixed([first, second])[0])[2] == "Take me there, to 4 Quay Street."


def test_a_topic_of_one_donors_own_does_not_outlive_its_start():
    ride = exchange("taxi", "A cab at [6 pm](time) for us.", "The driver likes parrots.")
    odd = talk("odd", exchange("coach", "A coach to [Bergen](city), with my parrots.", "Done."), ride)
    others = [talk(f"plain{n}", dinner("Thai", "Oslo", "[{}](food) food."), sights()) for n in range(100)]
    made = mixed([talk("head", coach("Oslo"), taxi("5 pm")), odd, *others])
    assert [copy.origin.source for copy in made] == ["odd"]


def test_a_place_that_is_both_named_and_pointed_at_is_carried():
    donor = talk("b", coach("Bergen"), exchange("restaurant", "Find food there in [Bergen](city).", "I have one."))
    assert texts(mixed([PAIR[0], donor])[0])[2] == "Find food there in Oslo."
