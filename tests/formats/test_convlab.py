import json
from zipfile import ZipFile

import pytest

from benchmarks.audit.corpora import audit
from builders import spanned, trip
from reparley import InputError, augment, check, convert, read, write
from reparley.demo.corpus import demo_corpus


def turn(speaker, text, *informed, domain="hotel", binary=(), **more):
    acts = [{"intent": "Inform", "domain": domain, "slot": slot, "value": value} for slot, value in informed]
    for act in acts:
        if (start := text.find(act["value"])) >= 0:
            act |= {"start": start, "end": start + len(act["value"])}
    lists = {"categorical": [], "non-categorical": acts, "binary": list(binary)}
    return {"speaker": speaker, "utterance": text, "dialogue_acts": lists, **more}


def entry(*turns, id="a", split="train", **more):
    numbered = [one | {"utt_idx": at} for at, one in enumerate(turns)]
    return {"dataset": "t", "data_split": split, "dialogue_id": id, "domains": ["hotel"], "turns": numbered, **more}


def stay(id="a", split="train", name="Alder Lodge"):
    state = {"hotel": {"name": name, "book day": "monday", "price range": ""}, "train": {"leave at": ""}}
    return entry(
        turn("user", f"Please book {name} for monday.", ("name", name), ("book day", "monday"), state=state),
        turn(
            "system",
            f"I have booked {name}.",
            ("name", name),
            booked={"hotel": [{"name": name, "reference": "X1"}], "train": []},
            db_results={"hotel": [{"name": name}]},
            emotion=[2],
        ),
        id=id,
        split=split,
        goal={
            "description": f"Stay at {name} on monday.",
            "inform": {"hotel": {"name": name, "book day": "monday", "book stay": "3|2"}},
            "request": {"hotel": {"phone": ""}},
        },
    )


ONTOLOGY = {
    "domains": {
        "hotel": {"slots": {slot: {} for slot in ("name", "book day", "price range", "book stay")}},
        "train": {"slots": {"leave at": {}}},
    },
    "intents": {},
}


def save(path, dialogues):
    if path.suffix == ".json":
        path.write_text(json.dumps(dialogues))
        return path
    with ZipFile(path, "w") as archive:
        for name, content in {"dialogues.json": dialogues, "ontology.json": ONTOLOGY, "notes.json": 1}.items():
            archive.writestr(f"data/{name}", json.dumps(content))
    return path


def load(path):
    if path.suffix == ".json":
        return json.loads(path.read_text("utf-8"))
    with ZipFile(path) as archive:
        return {name: json.loads(archive.read(name)) for name in archive.namelist()}


def test_multiwoz_slots_get_the_models_names(tmp_path):
    corpus = read(save(tmp_path / "data.zip", [stay()]))
    (dialogue,) = corpus
    (state,), (target,) = dialogue.turns[0].states, dialogue.goal.targets
    assert list(corpus.schema["hotel"].slots) == ["name", "bookday", "pricerange", "bookstay"]
    assert state.values == {"name": ("Alder Lodge",), "bookday": ("monday",)}
    assert state.bookings == ({"name": "Alder Lodge", "ref": "X1"},)
    assert (target.values["bookstay"], target.failing, target.requested) == ("2", {"bookstay": "3"}, ("phone",))
    assert [act.name for act in dialogue.turns[0].acts] == ["inform", "inform"]


@pytest.mark.parametrize("name", ["data.zip", "dialogues.json"])
def test_odd_files_round_trip_also_through_the_native_format(tmp_path, name):
    odd = stay("b")
    odd["turns"][0]["dialogue_acts"]["non-categorical"][0] |= {"start": 1, "sure": False}
    odd["turns"][0]["state"]["hotel"] = {"pricerange": "cheap|moderate"}
    odd["turns"][1] = {"speaker": "system", "utterance": "", "utt_idx": 5}
    del odd["goal"], odd["domains"]
    source = save(tmp_path / name, [stay(), odd])
    convert(source, tmp_path / "native.jsonl", "reparley")
    for start in (source, tmp_path / "native.jsonl"):
        assert load(convert(start, tmp_path / f"out{source.suffix}", "convlab", force=True).path) == load(source)


@pytest.mark.parametrize(
    ("splits", "held_out"),
    [
        (["test", "train", "validation"], [True, False, True]),
        (["validation", "test"], [False, True]),
        (["test", "test"], [False, False]),
    ],
)
def test_later_splits_are_held_out(tmp_path, splits, held_out):
    source = save(tmp_path / "data.zip", [stay(str(at), split) for at, split in enumerate(splits)])
    assert [dialogue.held_out for dialogue in read(source)] == held_out


def test_a_new_value_reaches_every_label_and_the_folder_loads(tmp_path):
    source = save(tmp_path / "data.zip", [stay(), stay("b", "test", "Secret Test Inn")])
    write(augment(source, only="values", originals=False), tmp_path / "out")
    *copies, held_out = load(tmp_path / "out" / "data.zip")["data/dialogues.json"]
    assert held_out == stay("b", "test", "Secret Test Inn")
    assert len(copies) == 4
    for copy in copies:
        assert "Alder" not in json.dumps(copy)
        assert "Secret Test" not in json.dumps(copy)
    assert audit(source, tmp_path / "out" / "data.zip").faults == []
    assert check(tmp_path / "out").faults == []


def test_chinese_names_change_in_the_users_own_state_too(tmp_path):
    name, wish = "雅悦酒店(西直门店)", ("评分", "4分以上")
    state = {"酒店": {"名称": name, "评分": "4分以上"}}
    asks = turn("user", f"{name}有4分以上吗", ("名称", name), wish, domain="酒店", state=state)
    answers = turn("system", "雅悦酒店\uff08西直门店\uff09有。", db_results={"酒店": [{"名称": name}]})
    source = save(tmp_path / "a.json", [entry(asks | {"user_state": [{"名称": [name, "mentioned"]}]}, answers)])
    write(augment(source, originals=False, copies=1), tmp_path / "out.json")
    ((asks, answers),) = (copy["turns"] for copy in load(tmp_path / "out.json"))
    new = asks["state"]["酒店"]["名称"]
    assert new.endswith("酒店")
    assert (asks["utterance"], answers["utterance"]) == (f"{new}有4分以上吗", f"{new}有。")
    assert (asks["user_state"], answers["db_results"]) == (
        [{"名称": [new, "mentioned"]}],
        {"酒店": [{"名称": new}]},
    )


def test_a_value_that_the_call_has_in_another_form_stays(tmp_path):
    def book(id, said, called):
        call = {"Food_1": {"method": "Find", "parameters": {"cuisine": called}}}
        state = {"Food_1": {"cuisine": said}}
        asks = turn("user", f"I want {said} food.", ("cuisine", said), domain="Food_1", state=state)
        return entry(asks, turn("system", "Sorry.", service_call=call, db_results={"Food_1": []}), id=id)

    source = save(tmp_path / "a.json", [book("a", "Punjabi", "Indian"), book("b", "Thai", "Thai")])
    assert "a" not in {copy.origin.source for copy in augment(source, only="values", originals=False)}


def test_another_corpus_gets_an_ontology_and_keeps_its_labels(tmp_path):
    demo = demo_corpus()
    assert any("canonical values" in note for note in write(demo, tmp_path / "out.zip", "convlab").notes)
    ontology = load(tmp_path / "out.zip")["data/ontology.json"]
    assert ontology.keys() == {"domains", "intents", "state", "dialogue_acts"}
    for before, after in zip(demo, read(tmp_path / "out.zip"), strict=True):
        for was, now in zip(before.turns, after.turns, strict=True):
            assert sorted(spanned(now)) == sorted(spanned(was))
            assert all(state in now.states for state in was.states)
            assert [call.results for call in now.calls] == [call.results for call in was.calls]


def test_one_file_is_told_what_it_lacks(tmp_path):
    assert "ontology" in convert(save(tmp_path / "data.zip", [stay()]), tmp_path / "a.json", "convlab").notes[0]
    write([trip()], tmp_path / "b.json", "convlab")
    assert load(tmp_path / "b.json")[0]["turns"][2]["state"] == {"travel": {"city": "Oslo", "time": "5 pm"}}


@pytest.mark.parametrize("name", ["data.zip", "dialogues.json"])
def test_bad_input_is_named(tmp_path, name):
    with pytest.raises(InputError, match=r"dialogue b.*bot"):
        list(read(save(tmp_path / name, [stay(), entry(turn("bot", "Hi"), id="b")])))
    half = stay()
    del half["turns"][1]["dialogue_acts"]["non-categorical"][0]["end"]
    with pytest.raises(InputError, match="dialogue a: turn 1: the act on 'name' needs"):
        list(read(save(tmp_path / name, [half])))


def test_a_damaged_archive_is_named(tmp_path):
    archive = save(tmp_path / "data.zip", [stay()])
    archive.write_bytes(archive.read_bytes()[:200])
    with pytest.raises(InputError, match="cannot be unpacked"):
        read(archive)


@pytest.mark.parametrize("name", ["camrest", "crosswoz", "multiwoz21", "sgd", "tm1", "woz"])
def test_real_files_round_trip_and_augment_with_no_fault(corpora, tmp_path, name):
    folder = corpora / "formats" / "convlab3" / name
    for source in folder.glob("d*"):
        assert load(convert(source, tmp_path / source.name, "convlab").path) == load(source)
    report = audit(folder / "dummy_data.json", write(augment(folder / "dummy_data.json"), tmp_path / "a.json").path)
    assert report.faults == []
    assert report.copies - report.noise_only >= 36
