from dataclasses import replace as replace_corpus

import pytest
from msgspec.structs import replace

from reparley.dialogue.corpus import Part
from reparley.dialogue.edit import Edit, edit_turn
from reparley.dialogue.model import DONTCARE, Act, Call, Origin, Span, State
from reparley.errors import InputError
from reparley.formats import convert, read, write


def holding(corpus, *dialogues):
    return replace_corpus(corpus, parts=lambda: [Part("", dialogues)])


def test_frames_are_read_into_the_model(sgd, save):
    corpus = read(save("in/dialogues_001.json", sgd))
    (dialogue,) = corpus
    ask, offer, switch = dialogue.turns
    assert ask.spans[0] == Span(13, 19, "port", "Ferries_1")
    assert ask.acts[1] == Act("inform", "Ferries_1", "date", ("the 9th",), ("2019-03-09",))
    assert offer.calls == (
        Call("Find", "Ferries_1", {"port": "Tromsø"}, ({"port": "Tromsø", "date": "2019-03-09"},)),
    )
    assert switch.states == (State("Cafes_1", intent="Find"), State("Ferries_1", {"port": ("Tromsø",)}))
    assert list(corpus.schema["Ferries_1"].slots) == ["port", "date", "seats"]
    assert list(corpus) == [dialogue]


def test_unknown_fields_survive_at_every_level(sgd, save, rewrite):
    turn = sgd[0]["turns"][0]
    frame, call = turn["frames"][0], sgd[0]["turns"][1]["frames"][0]["service_call"]
    for number, part in enumerate(
        [sgd[0], turn, frame, frame["state"], frame["slots"][0], frame["actions"][0], call]
    ):
        part["mine"] = {"number": number, "nothing": None}
    assert rewrite(save("in/dialogues_001.json", sgd)) == sgd


def test_faulty_labels_are_kept_for_the_checks(sgd, save, rewrite):
    sgd[0]["turns"][0]["frames"][0]["slots"][0] |= {"slot": "harbour", "exclusive_end": 500}
    path = save("in/dialogues_001.json", sgd)
    assert next(iter(read(path))).turns[0].spans[0] == Span(13, 500, "harbour", "Ferries_1")
    assert rewrite(path) == sgd


def test_origin_is_written_and_read_back(sgd, save, tmp_path):
    corpus = read(save("in/dialogues_001.json", sgd))
    copy = replace(next(iter(corpus)), id="1_00000~1", origin=Origin("1_00000", ("drop",), 7))
    write(holding(corpus, copy), tmp_path / "out")
    assert list(read(tmp_path / "out")) == [copy]


def test_a_folder_keeps_its_file_names(sgd, save, load, tmp_path):
    save("in/dialogues_004.json", sgd)
    save("in/dialogues_017.json", sgd)
    write(read(tmp_path / "in"), tmp_path / "out")
    names = sorted(file.name for file in (tmp_path / "out").iterdir())
    assert names == ["dialogues_004.json", "dialogues_017.json", "schema.json"]
    assert all(load(f"out/{name}") == load(f"in/{name}") for name in names)


def test_copies_that_share_some_labels_keep_their_own(sgd, save, tmp_path):
    corpus = read(save("in/dialogues_001.json", sgd))
    (source,) = corpus
    ask, *rest = source.turns
    changed = [
        replace(ask, text=f"{ask.text} Thanks."),
        edit_turn(ask, [Edit(0, 0, "Well. ")]),
        replace(ask, states=(replace(ask.states[0], requested=("other",)),)),
        replace(ask, acts=ask.acts[:1]),
        ask,
    ]
    dialogues = [source, *(replace(source, id=f"c{n}", turns=(turn, *rest)) for n, turn in enumerate(changed))]
    write(holding(corpus, *dialogues), tmp_path / "out")
    assert list(read(tmp_path / "out")) == dialogues


def test_nameless_dialogues_fill_numbered_files(sgd, save, load, tmp_path):
    write(read(save("in/mine.json", sgd * 130)), tmp_path / "out")
    assert [len(load(f"out/dialogues_00{n}.json")) for n in (1, 2)] == [128, 2]


def test_a_single_file_gets_a_schema_unless_it_shares_one_with_its_neighbours(sgd, save, load, tmp_path):
    corpus = read(save("in/dialogues_001.json", sgd))
    write(corpus, tmp_path / "out" / "a.json")
    write(corpus, tmp_path / "in" / "alone" / "a.json")
    write(corpus, save("in/below/b.json", sgd).with_name("a.json"))
    assert load("out/schema.json") == load("in/alone/schema.json") == load("in/schema.json")
    assert not (tmp_path / "in" / "below" / "schema.json").exists()


def test_a_schema_in_the_way_is_refused_before_any_work(sgd, save, load, tmp_path):
    corpus = replace_corpus(read(save("in/dialogues_001.json", sgd)), parts=lambda: pytest.fail("iterated"))
    save("out/schema.json", [{"service_name": "Cafes_1"}])
    with pytest.raises(InputError, match="lacks Ferries_1"):
        write(corpus, tmp_path / "out" / "a.json", force=True)
    assert load("out/schema.json") == [{"service_name": "Cafes_1"}]


def test_a_missing_schema_is_named(sgd, save):
    with pytest.raises(InputError, match=r"needs its schema\.json"):
        read(save("a/b/c/dialogues_001.json", sgd))


def test_multiwoz_22_has_the_common_names(official, save):
    corpus = read(save("woz/2.2/dev/dialogues_001.json", official[0]).parent)
    ask, done = next(iter(corpus)).turns
    assert ask.states[0].values == {"name": ("elm lodge", "the elm"), "area": (DONTCARE,)}
    assert ask.states[0].requested == ("ref",)
    assert [(a.name, a.domain, a.slot, a.values) for a in ask.acts + done.acts] == [
        ("inform", "hotel", "name", ("Elm Lodge",)),
        ("request", "hotel", "ref", ()),
        ("book", "hotel", "bookstay", ("2",)),
        ("bye", "general", "", ()),
    ]
    assert {(s.start, s.end, s.domain, s.slot, s.value) for s in ask.spans} == {
        (5, 14, "hotel", "name", "Elm Lodge")
    }
    assert "bookstay" in corpus.schema["hotel"].slots
    assert corpus.database == {"hotel": [{"name": "elm lodge", "area": "east"}]}


@pytest.mark.parametrize("through_reparley", [False, True])
def test_multiwoz_22_round_trips_with_its_companions(official, save, load, tmp_path, through_reparley):
    source = save("woz/2.2/dev/dialogues_003.json", official[0]).parent
    if through_reparley:
        source = convert(source, tmp_path / "between.jsonl", "reparley").path
    assert convert(source, tmp_path / "out", "sgd").notes == ()
    assert (load("out/dialogues_003.json"), load("out/dialog_acts.json")) == official
    assert load("out/schema.json") == load("woz/2.2/schema.json")
    assert load("out/db/hotel_db.json") == load("woz/db/hotel_db.json")


def test_an_edit_reaches_every_label_of_multiwoz_22(official, save, load, tmp_path):
    corpus = read(save("woz/2.2/dev/dialogues_001.json", official[0]))
    (dialogue,) = corpus
    ask = edit_turn(dialogue.turns[0], [Edit(0, 0, "Hi. "), Edit(5, 14, "Oak Inn")])
    hotel, taxi = ask.states
    ask = replace(
        ask,
        spans=tuple(replace(span, value="Oak Inn") for span in ask.spans),
        acts=(replace(ask.acts[0], values=("Oak Inn",)), ask.acts[1]),
        states=(
            replace(hotel, values={**hotel.values, "name": ("oak inn",)}),
            replace(taxi, values={"destination": ("oak inn",)}),
        ),
    )
    write(holding(corpus, replace(dialogue, id="A.json~1", turns=(dialogue.turns[1], ask))), tmp_path / "out")

    (written,), acts = load("out/dialogues_001.json"), load("out/dialog_acts.json")
    assert [turn["turn_id"] for turn in written["turns"]] == ["0", "1"]
    hotel, taxi = written["turns"][1]["frames"]
    assert hotel["slots"] == [{"slot": "hotel-name", "start": 9, "exclusive_end": 16, "value": "Oak Inn"}]
    assert taxi["slots"] == [{"slot": "taxi-destination", "copy_from": "hotel-name", "value": ["oak inn"]}]
    assert acts["A.json~1"]["1"]["span_info"] == [["Hotel-Inform", "name", "Oak Inn", 9, 16]]
    assert "elm" not in str([written, acts]).lower()


def test_a_dialogue_without_acts_is_named(official, save):
    dialogues = [*official[0], {**official[0][0], "dialogue_id": "B.json"}]
    with pytest.raises(InputError, match=r"dialog_acts\.json: dialogue B\.json"):
        list(read(save("woz/2.2/dev/dialogues_001.json", dialogues)))


def test_a_single_file_never_replaces_the_acts_of_others(official, save, tmp_path):
    corpus = read(save("woz/2.2/dev/dialogues_001.json", official[0]))
    write(corpus, tmp_path / "out" / "a.json")
    write(corpus, tmp_path / "out" / "a.json", force=True)
    for path in ("out/b.json", "woz/2.2/b.json", "woz/2.2/dev/b.json"):
        with pytest.raises(InputError, match=r"dialog_acts\.json of its own"):
            write(corpus, tmp_path / path, force=True)


def test_actions_with_a_single_value(official, save, rewrite, tmp_path):
    (tmp_path / "woz/2.2/dialog_acts.json").unlink()
    dialogues = official[0]
    dialogues[0]["turns"][0]["frames"][0]["actions"] = [
        {"act": "INFORM", "slot": "area", "value": "dont care"},
        {"act": "REQUEST", "slot": "ref", "value": "?"},
    ]
    path = save("woz/2.2/dev/dialogues_001.json", dialogues)
    acts = next(iter(read(path))).turns[0].acts
    assert [(act.slot, act.values) for act in acts] == [("area", (DONTCARE,)), ("ref", ())]
    assert rewrite(path) == dialogues
