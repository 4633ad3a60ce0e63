"""Small corpora in each format, as plain JSON that a test may alter before saving it."""

import json

import pytest

from reparley.formats import read, write


def span(text, slot, value, /, **more):
    start = text.index(value)
    return {"slot": slot, "start": start, "exclusive_end": start + len(value), **more}


def action(act, slot="", values=(), canonical=None):
    return {"act": act, "slot": slot, "values": [*values], "canonical_values": [*(canonical or values)]}


def state(intent, values, requested=()):
    return {"active_intent": intent, "requested_slots": [*requested], "slot_values": values}


def service(name, *slots):
    described = [{"name": s, "description": s, "is_categorical": False, "possible_values": []} for s in slots]
    return {"service_name": name, "description": name, "slots": described, "intents": [{"name": "Find"}]}


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1), encoding="utf-8")
        return path

    return save


@pytest.fixture
def load(tmp_path):
    return lambda name: json.loads((tmp_path / name).read_bytes())


@pytest.fixture
def rewrite(tmp_path, load):
    """The JSON that a corpus or a file gives when written in its own format."""

    def rewrite(source, to=None):
        corpus = read(source) if hasattr(source, "exists") else source
        write(corpus, tmp_path / "rewritten" / "out.json", to, force=True)
        return load("rewritten/out.json")

    return rewrite


@pytest.fixture
def sgd(save):
    """Dialogues for `in/`, which has their schema."""
    save("in/schema.json", [service("Ferries_1", "port", "date", "seats"), service("Cafes_1", "city")])
    ask, offer = "Two seats to Tromsø on the 9th.", "One sails on March 9th."
    first = {
        "service": "Ferries_1",
        "actions": [action("INFORM", "port", ["Tromsø"]), action("INFORM", "date", ["the 9th"], ["2019-03-09"])],
        "slots": [span(ask, "port", "Tromsø"), span(ask, "date", "the 9th")],
        "state": state("Find", {"port": ["Tromsø"], "date": ["the 9th"], "seats": ["2"]}),
    }
    second = {
        "service": "Ferries_1",
        "actions": [action("INFORM_COUNT", "count", ["1"])],
        "slots": [span(offer, "date", "March 9th")],
        "service_call": {"method": "Find", "parameters": {"port": "Tromsø"}},
        "service_results": [{"port": "Tromsø", "date": "2019-03-09"}],
    }
    third = [
        {"service": "Cafes_1", "actions": [action("REQUEST", "city")], "slots": [], "state": state("Find", {})},
        {"service": "Ferries_1", "actions": [], "slots": [], "state": state("NONE", {"port": ["Tromsø"]})},
    ]
    turns = [
        {"speaker": "USER", "utterance": ask, "frames": [first]},
        {"speaker": "SYSTEM", "utterance": offer, "frames": [second]},
        {"speaker": "USER", "utterance": "Where is a café?", "frames": third},
    ]
    return [{"dialogue_id": "1_00000", "services": ["Ferries_1", "Cafes_1"], "turns": turns}]


@pytest.fixture
def official(save):
    """MultiWOZ 2.2 as its makers lay it out: dialogues for `woz/2.2/dev/`, and their acts."""
    hotel = service("hotel", "hotel-name", "hotel-area", "hotel-bookstay", "hotel-ref")
    save("woz/2.2/schema.json", [hotel, service("taxi", "taxi-destination")])
    save("woz/db/hotel_db.json", [{"name": "elm lodge", "area": "east"}])
    save("woz/db/train_db.json", [{"trainID": "TR1"}])
    ask, done = "Book Elm Lodge, and a taxi there.", "Booked for 2 nights."
    names = ["elm lodge", "the elm"]
    frames = [
        {
            "service": "hotel",
            "actions": [],
            "slots": [span(ask, "hotel-name", "Elm Lodge", value="Elm Lodge")],
            "state": state("Find", {"hotel-name": names, "hotel-area": ["do n't care"]}, ["hotel-ref"]),
        },
        {
            "service": "taxi",
            "actions": [],
            "slots": [{"slot": "taxi-destination", "copy_from": "hotel-name", "value": names[::-1]}],
            "state": state("Find", {"taxi-destination": names}),
        },
    ]
    turns = [
        {"speaker": "USER", "turn_id": "0", "utterance": ask, "frames": frames},
        {"speaker": "SYSTEM", "turn_id": "1", "utterance": done, "frames": []},
    ]
    acts = {
        "0": {
            "dialog_act": {"Hotel-Inform": [["name", "Elm Lodge"]], "Hotel-Request": [["ref", "?"]]},
            "span_info": [["Hotel-Inform", "name", "Elm Lodge", 5, 14]],
        },
        "1": {
            "dialog_act": {"Booking-Book": [["bookstay", "2"]], "general-bye": [["none", "none"]]},
            "span_info": [["Booking-Book", "bookstay", "2", 11, 12]],
        },
    }
    save("woz/2.2/dialog_acts.json", {"A.json": acts})
    return [{"dialogue_id": "A.json", "services": ["hotel", "taxi"], "turns": turns}], {"A.json": acts}


@pytest.fixture
def multiwoz():
    """One tokenised dialogue of `data.json`."""

    def metadata(name="not mentioned", people="", booked=(), leave=""):
        return {
            "restaurant": {
                "book": {"booked": [*booked], "people": people},
                "semi": {"name": name, "area": "dont care", "food": "none"},
            },
            "train": {"book": {"booked": []}, "semi": {"leaveAt": leave}},
        }

    goal = {
        "restaurant": {
            "info": {"name": "the copper pot"},
            "fail_info": {"name": "la mer"},
            "book": {"people": "4", "invalid": False},
            "fail_book": {"people": "6"},
        },
        "taxi": {"info": {"leaveAt": "09:15"}, "reqt": ["car type"]},
        "hotel": {},
        "topic": {"taxi": False},
        "message": ["Book <span class='emphasis'>the copper pot</span>"],
    }
    log = [
        {
            "text": "Well , I 'd like The Copper Pot for four , and a train after 09:15 .",
            "metadata": {},
            "dialog_act": {
                "Restaurant-Inform": [["Name", "the copper pot"], ["People", "4"], ["Area", "do nt care"]],
                "Train-Inform": [["Leave", "09:15"]],
            },
            "span_info": [
                ["Restaurant-Inform", "Name", "the copper pot", 5, 7],
                ["Restaurant-Inform", "People", "4", 9, 9],
                ["Train-Inform", "Leave", "09:15", 15, 15],
            ],
        },
        {
            "text": "Booked : AB12 . Which day ?",
            "metadata": metadata("the copper pot", "4", [{"name": "the copper pot", "reference": "AB12"}], "09:15"),
            "dialog_act": {"Booking-Book": [["Ref", "AB12"]], "Train-Request": [["Day", "?"]]},
            "span_info": [["Booking-Book", "Ref", "AB12", 2, 2]],
        },
        {"text": "Forget it .", "metadata": {}, "dialog_act": {"general-bye": [["none", "none"]]}, "span_info": []},
        {"text": "Bye .", "metadata": metadata(), "dialog_act": {}, "span_info": []},
    ]
    return {"goal": goal, "log": log}
