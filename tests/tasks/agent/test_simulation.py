"""The parts of a simulated dialogue that are rules, and not networks."""

import pytest

import reparley
from reparley import Goal, Target
from reparley.metrics.tables import Tables
from reparley.tasks.agent.agenda import advanced, agenda_of, given_up, with_places
from reparley.tasks.agent.desk import Desk
from reparley.tasks.agent.memory import Memory, agent_lessons
from reparley.tasks.agent.notation import Lesson, read_state, write_result, write_state
from reparley.tasks.agent.outside import as_multiwoz
from toy_bookings import DATABASE, booking, segment, turn

HOTEL = Target("hotel", {"area": "north", "parking": "yes", "bookpeople": "2"}, {"area": "east"}, ("phone",))


def said(text):
    return Lesson("", said=text)


def test_a_state_is_read_as_it_was_written():
    values = {("train", "day"): "monday", ("hotel", "area"): "north", ("hotel", "stars"): ""}
    assert (text := write_state(values, "hotel")) == "[train] [day] monday [hotel] [area] north [stars]"
    slots = {"train": ["day"], "hotel": ["area", "stars"]}
    changes = {key: (value,) if value else () for key, value in values.items()}
    assert read_state(f"junk [area] x {text} [day] y", slots, "") == (changes, "hotel")


def test_results_are_bucketed():
    assert [write_result("hotel", rows)[4] for rows in (0, 1, 2, 3, 4, None)] == list("01223n")
    assert [write_result("train", rows)[4] for rows in (5, 6, 10, 11)] == list("1223")


def test_the_agent_is_not_taught_a_name_that_it_cannot_read():
    target, turns = segment("hotel", DATABASE["hotel"][0], "2")
    turns[4] = turn("user", "Book it.", "hotel", state=target.values | {"name": "hazel"})
    lessons = list(agent_lessons(booking("1", (target, turns)), Tables(DATABASE), 2, str))
    assert lessons[2] == Lesson(
        "[user] Book it. [system] Try [name]. [state] [hotel] [offered] [area] north [pricerange] cheap",
        "[bookpeople] 2",
        "[db_1]",
        "[inform] [ref] [say] Your reference is [ref].",
    )


def test_a_goal_shrinks_by_what_is_really_said():
    agenda = agenda_of(Goal((Target("taxi", {"leaveat": "10:00"}), HOTEL)))
    user, system = (
        said("[inform] [bookpeople] [parking] [say] In the [area]."),
        said("[inform] [ref] [say] [phone]"),
    )
    hotel, taxi = advanced(agenda, user, system, "hotel")
    assert hotel.written(False) == "[hotel] [inform] [bookpeople] [request] [ref] [told] [area] [parking]"
    assert "[area] north" in hotel.written(True)
    assert advanced(agenda, user, system, "taxi")[0].unanswered == {"phone", "ref"}
    assert with_places(taxi, ["a", "b", "c"]).values == {"departure": "b", "destination": "c", "leaveat": "10:00"}
    assert given_up((hotel, taxi), said("[request] [ref] [say] Well?"))[0].unanswered == set()
    assert given_up((hotel, taxi), said("[say] Well?")) == (taxi,)


def test_the_desk_keeps_to_what_it_offered():
    desk, thai = Desk(Tables(DATABASE), ""), Memory(belief={("restaurant", "food"): ("thai",)}, domain="restaurant")
    assert desk.turn("[choice]: [area] or [area]?", thai).text == "2: north or south?"
    assert desk.turn("[name] ([area]), [name] ([area])", thai).text == "alder (north), birch (south)"
    assert desk.turn("[name] is [area], in the [area]", thai).text == "alder is north, in the north"
    south = thai.changing({("restaurant", "area"): ("south",), ("restaurant", "bookpeople"): ("3",)}, "restaurant")
    assert desk.turn("[name] for [bookpeople]", south).text == "birch for 3"
    assert desk.turn("[phone], [stars]", thai).text == f"{DATABASE['restaurant'][1]['phone']}, (no stars)"
    assert desk.turn("[ref]", thai).text == desk.turn("[ref]", south).text != desk.turn("[ref]", Memory()).text


def wanting(domain, **values):
    return Memory(belief={(domain, slot): (value,) for slot, value in values.items()}, domain=domain)


def test_a_place_is_not_taken_for_one_of_a_like_name():
    names = ["j restaurant", "efes restaurant", "nandos", "Nandos City Centre"]
    desk = Desk(Tables({"restaurant": [{"name": name} for name in names]}), "")
    asked = ["j restaurant", "the efes restaurant", "nandos", "nandos city centre", "nandos"]
    assert [desk.turn("[name]", wanting("restaurant", name=name)).text for name in asked] == [*names, names[-1]]


@pytest.mark.parametrize(
    ("response", "people", "filled"),
    [
        ("The total fee is [price].", "3", "The total fee is 30.30 pounds."),
        ("[price] each, or [price] in total.", "2", "10.10 pounds each, or 20.20 pounds in total."),
        ("The total time is [duration], for [price].", "2", "The total time is 9 minutes, for 10.10 pounds."),
        ("The total fee is [price].", "a few", "The total fee is 10.10 pounds."),
    ],
)
def test_a_total_is_for_all_who_travel(response, people, filled):
    desk = Desk(Tables({"train": [{"price": "10.10 pounds", "duration": "9 minutes"}]}), "")
    assert desk.turn(response, wanting("train", bookpeople=people)).text == filled


@pytest.mark.parametrize(
    ("response", "memory", "heard"),
    [
        ("Yes. [name] is an [food] place.", wanting("restaurant"), "Yes. Alder is a thai place."),
        (
            "Try [name]. It has [stars] stars.",
            wanting("hotel"),
            "Try hazel. I'm sorry, I do not have that information.",
        ),
        ("Try [name]. Shall I book?", wanting("hotel", area="west"), "I'm sorry, I have found no hotel that fits."),
        ("Booked: [ref].", wanting("hotel", area="west"), "I'm sorry, I have found no hotel that fits."),
        ("Nothing in the [area].", wanting("hotel", area="west"), "Nothing in the west."),
        ("Call [phone].", Memory(), "I'm sorry, I did not understand that."),
        ("", wanting("hotel"), "I'm sorry, I did not understand that."),
    ],
)
def test_a_person_is_shown_no_blanks(response, memory, heard):
    assert Desk(Tables(DATABASE), "").say(response, memory) == heard


def test_sgds_restaurants_become_goals_that_its_own_system_can_meet(corpora):
    pytest.importorskip("sacrebleu")
    outside = as_multiwoz(reparley.read(corpora / "sgd/dev/dialogues_001.json"))
    assert {"name", "food", "area", "phone"} <= outside.database["restaurant"][0].keys()
    assert reparley.score("agent", outside, outside)["constant_success"] > 0.5
