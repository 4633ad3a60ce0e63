"""Whatever is read is written back as equal JSON: generated files, and the real corpora."""

import json
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from reparley.dialogue.edit import Edit, edit_turn
from reparley.formats import convert, read, write

WORDS = ["Ely", "ely,", "I'd", "4", "4-star", "12:30", "é😀", "\n", ".", "none", "?", "dontcare", "dont care", ""]
words = st.sampled_from(WORDS)
texts = st.lists(words, max_size=8).map(" ".join)
offsets = st.integers(-1, 12)
unknown = st.none() | st.integers() | st.lists(words, max_size=1)


def few(items):
    return st.lists(items, max_size=2)


def keyed(keys, values):
    return st.dictionaries(st.sampled_from(keys), values, max_size=2)


def record(required, **optional):
    return st.fixed_dictionaries(required, optional={**optional, "mine": unknown})


SLOTS = ["hotel-area", "hotel-name", "food"]
slots = st.sampled_from(SLOTS)
frames = record(
    {"service": st.sampled_from(["hotel", "Cafes_1"])},
    actions=few(
        record(
            {"act": st.sampled_from(["INFORM", "request"])},
            slot=slots,
            values=few(words),
            canonical_values=few(words),
            value=words,
        )
    ),
    slots=few(
        record({"slot": slots, "start": offsets, "exclusive_end": offsets}, value=words)
        | record({"slot": slots, "copy_from": slots}, value=few(words) | words)
    ),
    state=record(
        {},
        active_intent=st.sampled_from(["NONE", "Find", ""]),
        requested_slots=few(slots),
        slot_values=keyed(SLOTS, few(words)),
    ),
    service_call=record({"method": words}, parameters=keyed(SLOTS, words)),
    service_results=few(keyed(SLOTS, words)),
)
sgd_turns = record(
    {"speaker": st.sampled_from(["USER", "SYSTEM"]), "utterance": texts},
    frames=st.lists(frames, max_size=2, unique_by=lambda frame: frame["service"]),
    turn_id=st.sampled_from(["0", "1", 0, 7]),
)
sgd_dialogues = record({"dialogue_id": words, "turns": few(sgd_turns)}, services=few(words))

ACTS = ["Hotel-Inform", "Booking-Book", "Train-Request", "general-bye"]
act_slots = st.sampled_from(["Day", "Name", "Price", "none", "bookstay"])
labels = {
    "dialog_act": keyed(ACTS, few(st.tuples(act_slots, words).map(list))),
    "span_info": few(st.tuples(st.sampled_from(ACTS), act_slots, words, offsets, offsets).map(list)),
}
forms = keyed(["leaveAt", "name", "day"], words | st.just("not mentioned"))
bookings = few(keyed(["reference", "trainID", "Name"], words))
sections = record({}, semi=forms, book=st.fixed_dictionaries({}, optional={"booked": bookings, "people": words}))
exchanges = st.tuples(
    record({"text": texts}, metadata=st.just({}), **labels),
    record({"text": texts}, metadata=keyed(["hotel", "train"], sections), **labels),
)
targets = record({}, info=forms, fail_info=forms, book=forms, reqt=few(st.sampled_from(["car type", "trainID"])))
multiwoz_dialogues = record(
    {"log": few(exchanges).map(lambda pairs: [entry for pair in pairs for entry in pair])},
    goal=record({}, taxi=targets, hotel=targets, message=few(texts) | texts),
)

SCHEMA = [{"service_name": "hotel", "slots": [{"name": "hotel-area"}]}, {"service_name": "Cafes_1", "mine": 1}]


def assert_round_trips(files, format):
    """Directly, and through the reparley format."""
    with TemporaryDirectory() as temporary:
        root = Path(temporary)
        (root / "in").mkdir()
        for name, content in files.items():
            (root / "in" / name).write_text(json.dumps(content))
        convert(root / "in", root / "direct", format, format=format)
        convert(root / "in", root / "between.jsonl", "reparley", format=format)
        convert(root / "between.jsonl", root / "indirect", format)
        for folder in ("direct", "indirect"):
            assert {name: json.loads((root / folder / name).read_bytes()) for name in files} == files


@given(st.lists(sgd_dialogues, min_size=1, max_size=3))
def test_generated_sgd(dialogues):
    assert_round_trips({"dialogues_001.json": dialogues, "schema.json": SCHEMA}, "sgd")


@given(st.dictionaries(words, multiwoz_dialogues, min_size=1, max_size=3))
def test_generated_multiwoz(dialogues):
    assert_round_trips({"data.json": dialogues}, "multiwoz")


@pytest.mark.parametrize(
    "name",
    [
        "sgd/dev/dialogues_010.json",
        "multiwoz/MultiWOZ_2.2/dev/dialogues_016.json",
        "multiwoz/MultiWOZ_2.1/train_restaurants.json",
        "multiwoz/MultiWOZ_2.1/val.json",
    ],
)
def test_real_files(corpora, rewrite, name):
    assert rewrite(corpora / name) == json.loads((corpora / name).read_bytes())


@pytest.mark.parametrize("name", ["val.json", "train_restaurants.json"])
def test_real_token_spans_are_found_and_follow_an_edit(corpora, tmp_path, name):
    def covered(dialogues):
        return [(t.text[s.start : s.end], s.value) for d in dialogues for t in d.turns for s in t.spans]

    sources = list(islice(read(corpora / "multiwoz" / "MultiWOZ_2.1" / name), 100))
    found = covered(sources)
    assert sum(text.lower() == value.lower() for text, value in found) > 0.95 * len(found)

    edited = [replace(d, turns=tuple(edit_turn(t, [Edit(0, 0, "Oh , ")]) for t in d.turns)) for d in sources]
    assert covered(read(write(edited, tmp_path / "out.json", "multiwoz").path)) == found
