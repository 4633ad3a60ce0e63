import pytest
from msgspec.structs import replace

from reparley.dialogue.edit import Edit, edit_turn
from reparley.dialogue.model import DONTCARE, Origin, State
from reparley.errors import InputError
from reparley.formats import convert, read, write


@pytest.fixture
def parse(save):
    return lambda log: next(iter(read(save("in/data.json", {"A.json": log}))))


def lone(text, *span_info):
    return {"goal": {}, "log": [{"text": text, "metadata": {}, "span_info": [*span_info]}]}


def test_acts_and_spans_have_the_common_names(multiwoz, parse):
    ask, done, *_ = parse(multiwoz).turns
    assert [(act.name, act.domain, act.slot, act.values) for act in ask.acts + done.acts] == [
        ("inform", "restaurant", "name", ("the copper pot",)),
        ("inform", "restaurant", "bookpeople", ("4",)),
        ("inform", "restaurant", "area", (DONTCARE,)),
        ("inform", "train", "leaveat", ("09:15",)),
        ("book", "restaurant", "ref", ("AB12",)),
        ("request", "train", "day", ()),
    ]
    assert [(ask.text[span.start : span.end], span.slot, span.value) for span in ask.spans] == [
        ("The Copper Pot", "name", "the copper pot"),
        ("four", "bookpeople", "4"),
        ("09:15", "leaveat", "09:15"),
    ]
    assert done.spans[0].domain == "restaurant"


def test_states_sit_on_user_turns_and_can_empty(multiwoz, parse):
    ask, done, leave, _ = parse(multiwoz).turns
    values = {"bookpeople": ("4",), "name": ("the copper pot",), "area": (DONTCARE,)}
    assert ask.states[0] == State("restaurant", values, bookings=({"name": "the copper pot", "ref": "AB12"},))
    assert done.states == ()
    assert leave.states == (State("restaurant", {"area": (DONTCARE,)}), State("train"))


def test_the_goal_is_read(multiwoz, parse):
    restaurant, taxi = parse(multiwoz).goal.targets
    assert restaurant.values == {"name": "the copper pot", "bookpeople": "4"}
    assert restaurant.failing == {"name": "la mer", "bookpeople": "6"}
    assert (taxi.values, taxi.requested) == ({"leaveat": "09:15"}, ("type",))


def test_a_booking_with_no_context_stays_a_booking(parse):
    log = lone("Shall I book it?")
    log["log"][0]["dialog_act"] = {"Booking-Inform": [["none", "none"]]}
    assert parse(log).turns[0].acts[0].domain == "booking"


def test_unknown_fields_and_odd_shapes_survive(multiwoz, save, rewrite):
    first, second, third, last = multiwoz["log"]
    for part in (multiwoz, multiwoz["goal"], multiwoz["goal"]["taxi"], first, second["metadata"]["train"]):
        part["mine"] = [1, None]
    multiwoz["goal"]["message"] = "One sentence"
    second["metadata"]["train"]["semi"]["day"] = ["monday", "mon"]
    third["dialog_act"] = "No Annotation"
    del last["dialog_act"], last["span_info"]
    assert rewrite(save("in/data.json", {"A.json": multiwoz})) == {"A.json": multiwoz}


def test_an_edit_reaches_every_label(multiwoz, parse, rewrite):
    dialogue = parse(multiwoz)
    ask = edit_turn(dialogue.turns[0], [Edit(0, 7, ""), Edit(17, 31, "Nando 's")])
    state = ask.states[0]
    booking = {**state.bookings[0], "name": "nandos"}
    ask = replace(
        ask,
        spans=(replace(ask.spans[0], value="nandos"), *ask.spans[1:]),
        acts=(replace(ask.acts[0], values=("nandos",)), *ask.acts[1:]),
        states=(replace(state, values={**state.values, "name": ("nandos",)}, bookings=(booking,)), ask.states[1]),
    )
    target = replace(dialogue.goal.targets[0], values={"name": "nandos", "bookpeople": "4"})
    goal = replace(dialogue.goal, targets=(target, dialogue.goal.targets[1]), description=("Book nandos",))

    written = rewrite([replace(dialogue, turns=(ask, *dialogue.turns[1:]), goal=goal)], "multiwoz")["A.json"]
    assert [info[2:] for info in written["log"][0]["span_info"]] == [
        ["nandos", 3, 4],
        ["4", 6, 6],
        ["09:15", 12, 12],
    ]
    assert written["log"][1]["metadata"]["restaurant"] == {
        "book": {"booked": [{"name": "nandos", "reference": "AB12"}], "people": "4"},
        "semi": {"name": "nandos", "area": "dont care", "food": "none"},
    }
    assert written["goal"]["restaurant"]["info"] == {"name": "nandos"}
    assert "copper" not in str(written).lower()


def test_raw_text_keeps_counting_its_own_tokens(parse, rewrite):
    text = "Hi, I'd like Ely, on Monday."
    dialogue = parse(lone(text, ["Train-Inform", "Dest", "ely", 5, 5], ["Train-Inform", "Day", "monday", 8, 8]))
    (turn,) = dialogue.turns
    assert [text[span.start : span.end] for span in turn.spans] == ["Ely", "Monday"]
    edited = replace(dialogue, turns=(edit_turn(turn, [Edit(13, 16, "King's Lynn")]),))
    assert [info[3:] for info in rewrite([edited], "multiwoz")["A.json"]["log"][0]["span_info"]] == [
        [5, 7],
        [10, 10],
    ]


@pytest.mark.parametrize(
    ("text", "value", "first", "last", "covered"),
    [
        ("a 4-star place", "4", 1, 1, "4"),
        ("moderately priced", "moderate", 0, 0, "moderately"),
        ("in the same area", "north", 2, 3, "same area"),
        ("go to Ely today", "ely", 0, 0, "Ely"),
        ("go to Ely today", "ely", 9, 2, "Ely"),
        ("leave at 18:40", "8:40", 7, 7, ""),
        ("go today", "ely", -1, 40, ""),
    ],
)
def test_spans_are_placed_and_keep_their_indices(parse, rewrite, text, value, first, last, covered):
    log = lone(text, ["Hotel-Inform", "Name", value, first, last])
    dialogue = parse(log)
    (span,) = dialogue.turns[0].spans
    assert text[span.start : span.end] == covered
    assert rewrite([dialogue], "multiwoz") == {"A.json": log}


def test_a_list_without_ids_stays_one(multiwoz, save, rewrite):
    origin = {"source": "1", "methods": ["drop"], "seed": 0}
    dialogues = [multiwoz, {**multiwoz, "reparley_origin": origin}, multiwoz]
    path = save("in/restaurants.json", dialogues)
    assert [(d.id, d.origin) for d in read(path)] == [("1", None), ("1~1", Origin("1", ("drop",), 0)), ("2", None)]
    assert rewrite(path) == dialogues


def test_listed_dialogues_are_held_out_and_stay_so(multiwoz, save, tmp_path):
    save("in/valListFile.json", "B.json\r\n")
    save("in/testListFile", "C\n")
    corpus = read(save("in/data.json", dict.fromkeys(["A.json", "B.json", "C.json"], multiwoz)).parent)
    assert [dialogue.held_out for dialogue in corpus] == [False, True, True]
    write(corpus, tmp_path / "out")
    assert list(read(tmp_path / "out")) == list(corpus)
    assert "2 of the dialogues are held out" in write(corpus, tmp_path / "one.json").notes[0]


def test_a_wholly_listed_file_is_not_held_out(multiwoz, save):
    save("in/valListFile.txt", "B.json\n")
    assert not any(dialogue.held_out for dialogue in read(save("in/val.json", {"B": multiwoz, "B~1": multiwoz})))


def test_the_database_has_slots_for_columns_and_travels(multiwoz, save, load, tmp_path):
    save("db/train_db.json", [{"trainID": "TR1", "leaveAt": "05:00"}])
    save("db/attraction_db.json", [{"entrance fee": "free"}])
    save("db/taxi_db.json", [{"taxi_colors": ["red"]}])
    path = save("in/data.json", {"A": multiwoz})
    assert read(path).database == {
        "attraction": [{"entrancefee": "free"}],
        "train": [{"trainid": "TR1", "leaveat": "05:00"}],
    }
    convert(path, tmp_path / "between.jsonl", "reparley")
    convert(tmp_path / "between.jsonl", tmp_path / "out", "multiwoz")
    assert load("out/data.json") == {"A": multiwoz}
    assert all(load(f"out/db/{file.name}") == load(file) for file in (tmp_path / "db").iterdir())


def test_duplicate_ids_are_an_error(multiwoz, parse, tmp_path):
    with pytest.raises(InputError, match=r"two dialogues have the id 'A\.json'"):
        write([parse(multiwoz)] * 2, tmp_path / "out.json", "multiwoz")
    assert not (tmp_path / "out.json").exists()
