"""The demo corpus is the first data that a user sees, so its own labels must be right."""

import re
from collections import Counter
from datetime import date, time, timedelta

import pytest

from reparley.demo.corpus import demo_corpus, demo_database
from reparley.demo.script import Line, Mark, parse
from reparley.dialogue.model import DONTCARE
from reparley.formats import read, write

TODAY = date(2025, 6, 2)
CORPUS = demo_corpus()
DIALOGUES = {dialogue.id: dialogue for dialogue in CORPUS}
INTENTS = {it["name"]: it for service in CORPUS.schema.values() for it in service.extra["intents"]}
SHARED_ACTS = {"inform", "request", "goodbye"}
ACTS = {
    "user": SHARED_ACTS
    | {"inform_intent", "affirm_intent", "negate_intent", "affirm", "negate", "select"}
    | {"request_alts", "thank_you"},
    "system": SHARED_ACTS
    | {"offer", "offer_intent", "inform_count", "confirm", "notify_success", "notify_failure", "req_more"},
}


@pytest.fixture(params=DIALOGUES)
def dialogue(request):
    return DIALOGUES[request.param]


def slot_acts(turn):
    return [act for act in turn.acts if act.values and act.slot not in ("intent", "count")]


def said(turn, *names):
    return {act.slot: act.canonical[0] for act in slot_acts(turn) if act.name in names}


def names(turn):
    return {act.name for act in turn.acts}


def test_the_notation():
    source = "# A comment.\n\nU: For [two](size=2) in [Oslo](city). | select; request date time\nS: Sure.\n"
    marks = [Mark("size", "two", "2", 4), Mark("city", "Oslo", "Oslo", 11)]
    assert list(parse(source)) == [
        [
            Line("user", "For two in Oslo.", marks, {"select": [], "request": ["date", "time"]}),
            Line("system", "Sure.", [], {}),
        ]
    ]


def test_the_corpus_covers_every_act_and_the_hard_cases():
    turns = [turn for dialogue in CORPUS for turn in dialogue.turns]
    calls = [call for turn in turns for call in turn.calls]
    assert CORPUS.format == "sgd"
    assert len(DIALOGUES) == len(list(CORPUS)) == 46
    assert Counter(len(dialogue.domains) for dialogue in CORPUS) == {1: 36, 2: 10}
    for speaker, expected in ACTS.items():
        assert {act.name for turn in turns if turn.speaker == speaker for act in turn.acts} == expected
    assert {call.name for call in calls if call.results} == set(INTENTS)
    assert {call.name for call in calls if not call.results} == set(INTENTS)
    assert {act.domain for turn in turns for act in turn.acts if DONTCARE in act.values} == set(CORPUS.schema)


def test_each_business_has_its_own_address_and_number():
    rows = [row for domain in ("Restaurants", "Hotels") for row in demo_database()[domain]]
    assert len({row["address"] for row in rows}) == len({row["phone_number"] for row in rows}) == len(rows)
    assert all(re.fullmatch(r"\d{3}-555-01\d\d", row["phone_number"]) for row in rows)


def test_speakers_alternate_and_every_turn_is_labelled(dialogue):
    assert 6 <= len(dialogue.turns) <= 14
    assert [turn.speaker for turn in dialogue.turns] == ["user", "system"] * (len(dialogue.turns) // 2)
    for turn in dialogue.turns:
        assert turn.acts
        assert not set(turn.text) & set("[]()|=")
        framed = {act.domain for act in turn.acts} if turn.speaker == "user" else set()
        assert {state.domain for state in turn.states} == framed


def test_spans_cover_exactly_the_free_values_of_acts(dialogue):
    for turn in dialogue.turns:
        free = []
        for act in slot_acts(turn):
            slot = CORPUS.schema[act.domain].slots[act.slot]
            if slot.categorical:
                assert act.values == act.canonical
                assert act.values[0] in (*slot.values, DONTCARE)
            elif act.values != (DONTCARE,):
                free.append((act.domain, act.slot, *act.values))
        assert [(span.domain, span.slot, turn.text[span.start : span.end]) for span in turn.spans] == free


def test_states_accumulate_values_that_were_spoken(dialogue):
    meanings, kept = {}, {}
    for turn in dialogue.turns:
        meanings |= {act.values[0]: act.canonical[0] for act in slot_acts(turn)}
        for state in turn.states:
            assert kept.get(state.domain, set()) <= set(state.values)
            kept[state.domain] = set(state.values)
            assert {*state.values, *state.requested} <= set(CORPUS.schema[state.domain].slots)
            assert all(len({meanings[form] for form in forms}) == 1 for forms in state.values.values())
            for act in slot_acts(turn):
                assert act.domain != state.domain or act.values[0] in state.values[act.slot]


def test_the_system_answers_what_was_asked(dialogue):
    for user, system in zip(dialogue.turns[::2], dialogue.turns[1::2], strict=True):
        assert set(user.states[-1].requested) == set(said(system, "inform"))


def test_calls_are_complete_and_their_results_fit(dialogue):
    database = demo_database()
    for turn in dialogue.turns:
        for call in turn.calls:
            intent = INTENTS[call.name]
            assert set(call.arguments) - set(intent["optional_slots"]) <= set(intent["required_slots"])
            assert set(intent["required_slots"]) - set(call.arguments) <= {"cuisine"}  # "Anything."
            assert ("notify_failure" in names(turn)) or call.results
            if intent["is_transactional"] and "notify_failure" in names(turn):
                assert len(call.results) == ("offer" in names(turn))
                wanted = call.arguments | said(turn, "offer")
            else:
                wanted = call.arguments
                fitting = [r for r in database[call.domain] if all(r.get(s, v) == v for s, v in wanted.items())]
                assert len(call.results) == len(fitting)
                assert not (fitting and "notify_failure" in names(turn))
            for result in call.results:
                assert wanted.items() <= result.items()
                assert set(result) <= set(intent["result_slots"])
                assert any(row.items() <= result.items() for row in database[call.domain])
            assert all(it.values == (str(len(call.results)),) for it in turn.acts if it.slot == "count")


def test_the_system_speaks_of_the_results_in_order(dialogue):
    for turn in dialogue.turns:
        if turn.calls:
            results = iter(turn.calls[0].results)
        if names(turn) & {"offer", "notify_success"}:
            current = next(results)
        if turn.speaker == "system" and (facts := said(turn, "offer", "inform")):
            assert facts.items() <= current.items()


def test_a_booking_is_what_was_confirmed(dialogue):
    agreed = {}
    for turn in dialogue.turns:
        agreed |= said(turn, "confirm")
        for call in turn.calls:
            if INTENTS[call.name]["is_transactional"]:
                assert agreed
                assert all(call.arguments[slot] == agreed[slot] for slot in agreed.keys() - {"fare"})
                assert call.arguments.get("check_in_date", "") < call.arguments.get("check_out_date", "9")
                agreed = {} if "notify_success" in names(turn) else agreed | said(turn, "offer")


def test_canonical_dates_and_times_agree_with_their_words(dialogue):
    relative = {"today": 0, "tonight": 0, "tomorrow": 1, "the day after tomorrow": 2}
    for act in (act for turn in dialogue.turns for act in slot_acts(turn)):
        spoken, canonical = act.values[0].lower(), act.canonical[0]
        if act.slot.endswith("date"):
            day = date.fromisoformat(canonical)
            if spoken in relative:
                assert day == TODAY + timedelta(relative[spoken])
            elif numbers := re.findall(r"\d+", spoken):
                assert int(numbers[-1]) == day.day
            elif "day" in spoken:
                assert f"{day:%A}".lower() in spoken
                assert (day - TODAY).days // 7 == ("next" in spoken)
            assert ("july" in spoken) == (day.month == 7)
        elif act.slot.endswith("time"):
            clock = time.fromisoformat(canonical)
            assert f"{clock:%H:%M}" == canonical
            if match := re.fullmatch(r"(\d+)(?:[:.](\d\d))? ?([ap])m", spoken):
                hour = int(match[1]) % 12 + (12 if match[3] == "p" else 0)
                assert clock == time(hour, int(match[2] or 0))


def test_values_are_carried_between_domains():
    hotels, restaurants = DIALOGUES["trips_02"].turns[2].states
    assert hotels.values == {"city": ("Portland",), "hotel_name": ("The Larkmoor",), "star_rating": ("4",)}
    assert restaurants.intent == "FindRestaurants"
    assert restaurants.values == {
        "city": ("Portland",),
        "cuisine": ("Italian",),
        "price_range": ("expensive",),
    }


def test_a_change_of_mind_replaces_a_value_and_agreement_adds_a_form():
    states = [turn.states[0].values for turn in DIALOGUES["restaurants_05"].turns[6:11:2]]
    assert [state["time"] for state in states] == [
        ("quarter past eight in the evening",),
        ("7 pm",),
        ("7 pm",),
    ]
    assert DIALOGUES["restaurants_01"].turns[6].states[0].values["date"] == ("This Friday", "June 6th")


def test_the_corpus_is_written_as_sgd_and_read_back(tmp_path):
    write(CORPUS, tmp_path / "demo")
    written = read(tmp_path / "demo")
    assert written.format == "sgd"
    assert [(it.id, it.domains, it.turns) for it in written] == [(it.id, it.domains, it.turns) for it in CORPUS]
    for domain, service in CORPUS.schema.items():
        assert written.schema[domain].slots == service.slots
        assert written.schema[domain].extra["intents"] == service.extra["intents"]
