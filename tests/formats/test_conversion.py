from pathlib import Path

import pytest

from builders import trip
from reparley import augment, check
from reparley.dialogue.corpus import Corpus
from reparley.dialogue.model import Act, Dialogue, Origin, Span, State, Turn
from reparley.dialogue.words import fold
from reparley.errors import InputError, ReparleyError
from reparley.formats import FORMATS, convert, read, registry, write
from reparley.formats.losses import FEATURES

VERSION_1 = Path(__file__).with_name("version-1.jsonl")

PLAIN = Dialogue(
    "../a",
    (
        Turn("instructions", "Be brief."),
        Turn(
            "user",
            "Two to Oslo",
            (Span(7, 11, "city", "trip"),),
            (Act("inform", "trip", "city", ("Oslo",)),),
            (State("trip", {"city": ("Oslo",), "seats": ("2",)}, "Go"),),
        ),
        Turn("user", "Thanks", acts=(Act("thank", "trip"),)),
    ),
)


def test_version_1_files_keep_opening():
    corpus = read(VERSION_1)
    source, copy = corpus
    assert source.turns[0].states[0].values == {"port": ("Bergen",)}
    assert source.turns[1].calls[0].results == ({"port": "Bergen", "price": "40"},)
    assert source.goal.targets[0].requested == ("price",)
    assert copy.origin == Origin("a", ("values",), 3)
    assert corpus.schema["ferry"].slots["port"].values == ("Bergen", "Bodø")
    assert corpus.database["ferry"][0]["price"] == "40"


def test_a_newer_version_asks_for_an_upgrade(save):
    with pytest.raises(InputError, match=r"version 2 .* upgrade reparley"):
        read(save("new.jsonl", '{"reparley": 2, "schema": "of another shape"}\n{}\n'))


def test_parts_of_a_converted_folder_can_be_read_in_any_order(sgd, save, tmp_path):
    save("in/dialogues_001.json", sgd)
    save("in/dialogues_002.json", sgd * 2)
    convert(tmp_path / "in", tmp_path / "out", "reparley")
    parts = list(read(tmp_path / "out").parts())
    assert [len(list(part.dialogues)) for part in reversed(parts)] == [2, 1]


def test_dialogues_from_memory_make_complete_sgd(load, tmp_path):
    written = write(iter([PLAIN]), tmp_path / "out", "sgd")
    assert (written.dialogues, written.notes) == (
        1,
        ("sgd cannot hold system prompts: left out of 1 of 1 dialogues",),
    )
    (dialogue,), (service,) = load("out/dialogues_001.json"), load("out/schema.json")
    first, second = (turn["frames"][0] for turn in dialogue["turns"])
    assert dialogue["services"] == ["trip"]
    assert first["actions"] == [{"act": "INFORM", "slot": "city", "values": ["Oslo"], "canonical_values": ["Oslo"]}]
    assert second["state"] == first["state"]
    assert [(slot["name"], slot["possible_values"]) for slot in service["slots"]] == [
        ("city", []),
        ("seats", ["2"]),
    ]
    assert [intent["name"] for intent in service["intents"]] == ["Go"]


def test_dialogues_from_memory_make_complete_multiwoz(load, tmp_path):
    write(Corpus.of([PLAIN]), tmp_path / "out", "multiwoz")
    log = load("out/data.json")["../a"]["log"]
    assert [entry["text"] for entry in log] == ["Two to Oslo", "", "Thanks"]
    assert log[0]["span_info"] == [["Trip-Inform", "City", "Oslo", 2, 2]]
    assert log[1]["metadata"]["trip"]["semi"] == {"city": "Oslo", "seats": "2"}
    assert log[1]["metadata"]["hotel"]["book"] == {"booked": [], "stay": "", "day": "", "people": ""}


def test_multiwoz_becomes_sgd_in_the_layout_of_22(multiwoz, save, load, tmp_path):
    source = save("in/data.json", {"A": multiwoz})
    notes = " ".join(convert(source, tmp_path / "out", "sgd").notes)
    assert all(lost in notes for lost in ("goals", "bookings", "not their value: 1 left out"))
    turn = load("out/dialogues_001.json")[0]["turns"][0]
    assert turn["turn_id"] == "0"
    assert turn["frames"][1]["state"]["slot_values"] == {"train-leaveat": ["09:15"]}
    (before,), (after,) = read(source), read(tmp_path / "out")
    assert after.turns[0].states[0].values == before.turns[0].states[0].values


def test_sgd_becomes_multiwoz_and_says_what_is_lost(sgd, save, tmp_path):
    sgd[0]["mine"] = 1
    notes = " ".join(convert(save("in/dialogues_001.json", sgd), tmp_path / "out", "multiwoz").notes)
    assert all(lost in notes for lost in ("service calls", "canonical values", "schema", "unknown fields"))
    turn = next(iter(read(tmp_path / "out"))).turns[0]
    assert turn.states[0].values == {"port": ("Tromsø",), "date": ("the 9th",), "seats": ("2",)}
    assert [turn.text[span.start : span.end] for span in turn.spans] == ["Tromsø", "the 9th"]


def test_multiwoz_22_gives_each_span_once(official, save, load, tmp_path):
    convert(save("woz/2.2/dev/dialogues_001.json", official[0]), tmp_path / "out", "multiwoz")
    assert len(load("out/data.json")["A.json"]["log"][0]["span_info"]) == 1


def test_an_unknown_format_gets_a_suggestion(tmp_path):
    with pytest.raises(ReparleyError, match="did you mean 'multiwoz'"):
        write([PLAIN], tmp_path / "out", "multiwos")


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_recognises_what_it_writes(name, tmp_path):
    assert set(registry.get(name).LACKS) <= FEATURES.keys()
    suffix = {"rasa": ".yml", "table": ".csv", "conll": ".conll", "uss": ".txt"}.get(name, ".json")
    suffix = "" if name in ("bio", "dstc11") else suffix  # each is several files
    for path in (tmp_path / "folder", tmp_path / "beside" / f"file{suffix}"):
        write([source := trip("../a")], path, name)
        write([source], path, name, force=True)
        first, *_ = read(path)
        assert (read(path).format, fold(first.turns[0].text)) == (name, fold(source.turns[0].text))
    assert {entry.name for entry in tmp_path.iterdir()} == {"folder", "beside"}


def hotel(text, held, *informed):
    """A MultiWOZ dialogue that informs each (slot, value, the words for it)."""
    spans = [Span(text.index(said), text.index(said) + len(said), s, "hotel", v) for s, v, said in informed]
    acts = [Act("inform", "hotel", slot, (value,)) for slot, value, _ in informed]
    turn = Turn("user", text, tuple(spans), tuple(acts), (State("hotel", held),))
    return Dialogue(text, (turn, Turn("system", "Right.")), ("hotel",))


@pytest.mark.parametrize("to", ["convlab", "sgd", "multiwoz"])
def test_a_conversion_adds_no_fault(to, tmp_path):
    source = [
        hotel("East please", {"area": ("east",)}, ("area", "east", "East")),
        hotel("The eastern side", {"area": ("east",)}, ("area", "east", "eastern")),
        hotel("With wifi", {"internet": ("yes",)}),
        hotel("Just any will do", {"name": ("dontcare",)}, ("name", "dontcare", "any")),
        hotel("Try the gables", {"name": ("elm gables lodge", "the gables")}, ("name", "the gables", "the gables")),
    ]
    notes = " ".join(write(source, tmp_path / "out", to).notes)
    assert check(source).faults == check(tmp_path / "out").faults == []
    assert ("spans whose text" in notes, "several forms" in notes) == (to != "multiwoz", to != "sgd")


def test_an_utterance_s_values_make_its_state_in_sgd(save, tmp_path):
    table = save("in.csv", "text,intent\n[huge](size:XL) with [egg](topping) and [ham](topping),order\n")
    convert(table, tmp_path / "out", "sgd")
    ((turn,),) = (dialogue.turns for dialogue in read(tmp_path / "out"))
    assert turn.states[0].values == {"size": ("huge",), "topping": ("ham",)}
    assert check(tmp_path / "out").faults == []


@pytest.mark.parametrize(
    ("to", "name", "marked"),
    [
        ("chat", "out.jsonl", False),
        ("sgd", "out", False),
        ("multiwoz", "out.json", False),
        ("multiwoz", "out", True),
        ("convlab", "out", True),
        ("table", "out.csv", True),
    ],
)
def test_held_out_dialogues_never_pass_for_training_data(to, name, marked, tmp_path):
    source = [trip("a"), trip("b", "Rome", held_out=True)]
    written = write(augment(source, only="drop", copies=1), tmp_path / name, to)
    assert [one.held_out for one in read(written.path) if "Rome" in one.turns[0].text] == [True] * marked
    assert any("development and test dialogues left out" in note for note in written.notes) != marked
    assert write(source, tmp_path / "listed" / name, to).dialogues == 1 + marked
    assert write(Corpus.of(source), tmp_path / "converted" / name, to).dialogues == 2


@pytest.mark.parametrize("name", FORMATS)
def test_no_dialogues_make_no_output(name, tmp_path):
    with pytest.raises(InputError, match="nothing to write"):
        write([], tmp_path / "out", name)
    assert not any(tmp_path.iterdir())


def test_dicts_are_written_and_a_misleading_suffix_is_noted(tmp_path):
    rows = [{"text": "Hello", "intent": "greet"}]
    assert write(rows, tmp_path / "a.csv", "table").notes == ()
    assert [one.turns[0].intent for one in read(tmp_path / "a.csv")] == ["greet"]
    assert "whatever its name suggests" in write(rows, tmp_path / "b.csv").notes[-1]
