import gzip
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import builders
import reparley
from chats import ORDER, call, chat, load, reply, save, tool, user
from reparley.dialogue.corpus import Corpus, Service, Slot
from reparley.dialogue.model import Act, Call, Dialogue, State, Turn
from reparley.dialogue.tools import call_faults
from reparley.errors import InputError
from reparley.formats.chat import inner

PARTS = [{"type": "text", "text": "One\ntwo"}, {"type": "image_url", "image_url": {"url": "x"}}]
PARTS.append({"type": "text", "text": "three"})
PARALLEL = [
    {"id": key, "type": "function", "function": {"name": "f", "arguments": f'{{ "n":{n} }}'}}
    for n, key in enumerate("ab")
]
ODD = {
    "parts": chat(
        [{"role": "user", "content": PARTS, "name": "ann"}], [{"role": "assistant", "content": "Hi", "weight": 0}]
    ),
    "parallel calls answered out of order": chat(
        user("Go"),
        [{"role": "assistant", "content": None, "tool_calls": PARALLEL}],
        [{"role": "tool", "tool_call_id": key, "content": text} for key, text in (("b", "[]"), ("a", "sunny"))],
    )
    | {"parallel_tool_calls": True},
    "older calls": chat(
        user("Go"),
        [{"role": "assistant", "function_call": {"name": "f", "arguments": "{}"}}],
        [{"role": "function", "name": "f", "content": "[1, 2.50]"}],
    )
    | {"functions": [{"name": "f"}]},
    "arguments that are an object, or broken": chat(
        user("Go"),
        [{"role": "assistant", "content": "", "tool_calls": [{"function": {"name": "f", "arguments": {"a": 1}}}]}],
        [{"role": "tool", "content": {"b": None}}],
        [{"role": "assistant", "tool_calls": [{"id": "z", "function": {"name": "f", "arguments": '{"a": '}}]}],
    ),
    "an answer to no call": chat(
        [{"role": "developer", "content": "Be brief"}], call("f", {}, "ok")[1:], user("好 😀")
    ),
    "an answer in parts": chat(
        user("Go"),
        call("f", {}),
        [{"role": "tool", "tool_call_id": "c1", "content": [{"type": "text", "text": '{"a":1}'}]}],
    ),
    "keys of its own": chat(user("Go"), reply("Gone")) | {"id": 7, "source": {"by": "x"}, "tools": None},
    "an order": ORDER,
}


@pytest.mark.parametrize("record", ODD.values(), ids=ODD)
def test_a_transcript_is_written_as_it_was_read_even_by_way_of_the_native_format(tmp_path, record):
    reparley.convert(save(tmp_path / "in.jsonl", record), tmp_path / "native.jsonl", "reparley")
    reparley.convert(tmp_path / "native.jsonl", tmp_path / "out.jsonl", "chat")
    assert load(tmp_path / "out.jsonl") == [record]


def test_answers_join_their_calls(tmp_path):
    (dialogue,) = reparley.read(save(tmp_path / "in.jsonl", ODD["parallel calls answered out of order"]))
    assert dialogue.turns[1].calls == (
        Call("f", "f", {"n": 0}, ({"content": "sunny"},)),
        Call("f", "f", {"n": 1}, ()),
    )


def test_an_edited_text_goes_back_into_its_parts(tmp_path):
    (dialogue,) = reparley.read(save(tmp_path / "in.jsonl", ODD["parts"]))
    edited = replace(dialogue, turns=(replace(dialogue.turns[0], text="1\ntwo\n3"), dialogue.turns[1]))
    reparley.write([edited], tmp_path / "out.jsonl", "chat")
    parts = load(tmp_path / "out.jsonl")[0]["messages"][0]["content"]
    assert [part.get("text") for part in parts] == ["1\ntwo", None, "3"]


def test_json_in_a_string_keeps_its_style():
    like = '{"a":"caf\\u00e9",\n  "price": 85.00, "same": 1.50}'
    assert (
        inner.dumps({"a": "thé", "price": 9.5, "same": 1.5}, like)
        == '{"a":"th\\u00e9",\n  "price": 9.50, "same": 1.50}'
    )


SCALARS = st.none() | st.booleans() | st.integers(-99, 99) | st.floats(-9, 9) | st.text(max_size=4)
OBJECTS = st.dictionaries(st.text(max_size=2), st.recursive(SCALARS, st.lists, max_leaves=3), max_size=3)


@given(OBJECTS, OBJECTS)
def test_any_value_can_be_written_in_the_style_of_any_other(value, other):
    assert json.loads(inner.dumps(value, json.dumps(other, indent=1))) == value


def test_a_file_as_windows_saves_it_gives_the_same_dialogues(tmp_path):
    clean = save(tmp_path / "clean.jsonl", ORDER, ODD["parts"])
    saved = tmp_path / "saved.jsonl.gz"
    saved.write_bytes(gzip.compress(b"\xef\xbb\xbf\r\n" + clean.read_bytes().replace(b"\n", b"\r\n\r\n")))
    assert list(reparley.read(saved)) == list(reparley.read(clean))


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        (
            '{"messages": [{"role": "usr", "content": "a"}]}',
            "line 2, messages[0]: unknown role 'usr'; did you mean",
        ),
        ('{"messages": [{"content": "a"}]}', "line 2, messages[0]: a message needs a `role`"),
        ('{"messages": [{"role": "user", "content": 4}]}', "line 2, messages[0].content: expected text"),
        ('{"messages": [{"role": "assistant", "tool_calls": [{}]}]}', "a call needs a function with a `name`"),
        ('{"messages": []}', "line 2, messages: the list is empty"),
        ('{"messages": [{"role": "user"}], "tools": {}}', "line 2, tools: expected a list of objects"),
        ('{"prompt": "a"}', "needs a list of `messages`"),
        ('{"messages": [', "line 2, column 15: broken JSON"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, complaint):
    path = tmp_path / "in.jsonl"
    path.write_text(f"{json.dumps(ORDER)}\n{line}\n")
    with pytest.raises(InputError, match=re.escape(complaint)):
        list(reparley.read(path))


def test_an_indented_file_is_told_how_to_become_lines(tmp_path):
    (path := tmp_path / "in.json").write_text(json.dumps([ORDER], indent=2))
    with pytest.raises(InputError, match="one whole transcript a line"):
        list(reparley.read(path))


def test_calls_that_their_tools_would_refuse_are_faults(tmp_path):
    tools = [tool("f", n={"type": "integer", "maximum": 3}), tool("g", x={"$ref": "#/nowhere"})]
    record = chat(user("Go"), call("f", {"n": 4}), call("h", {}), call("g", {"x": 1}), tools=tools)
    (dialogue,) = reparley.read(save(tmp_path / "in.jsonl", record))
    kinds = [fault[:2] for fault in call_faults(dialogue)]
    assert kinds == [(1, "argument-outside-schema"), (2, "unknown-tool"), (3, "argument-outside-schema")]


def test_a_service_becomes_a_typed_tool_and_its_call_precedes_the_reply(tmp_path):
    intent = {
        "name": "Book",
        "description": "Book seats",
        "required_slots": ["seats"],
        "optional_slots": {"day": ""},
    }
    schema = {"travel": Service({"seats": Slot(True, ("1", "2")), "day": Slot()}, extra={"intents": [intent]})}
    asking = Turn(
        "user", "Two seats tomorrow", acts=(Act("inform", "travel", "day", ("tomorrow",), ("2019-03-02",)),)
    )
    booked = Call("Book", "travel", {"seats": "2", "day": "2019-03-02"}, ({"seats": "2"},))
    dialogue = builders.dialogue(asking, Turn("system", "Booked.", calls=(booked,)))
    written = reparley.write(Corpus.of([dialogue], schema), tmp_path / "out.jsonl", "chat")
    (record,) = load(written.path)
    system, _, asked, answer, said = record["messages"]
    assert system["content"].endswith("Today is Friday, 2019-03-01.")
    assert asked["tool_calls"][0]["function"] == {
        "name": "travel_Book",
        "arguments": '{"seats": 2, "day": "2019-03-02"}',
    }
    assert (answer["tool_call_id"], answer["content"], said["content"]) == ("call_1", '[{"seats": 2}]', "Booked.")
    assert record["tools"][0]["function"]["parameters"]["properties"]["seats"] == {
        "type": "integer",
        "enum": [1, 2],
    }
    assert "chat cannot hold spans, acts and states" in written.notes[0]


def test_a_reference_that_is_read_out_implies_a_booking(tmp_path):
    asking = Turn("user", "Two nights", states=(State("hotel", {"bookstay": ("2",)}),))
    reparley.write([Dialogue("d", (asking, Turn("system", "It is 7GAWK763.")))], tmp_path / "out.jsonl", "chat")
    (dialogue,) = reparley.read(tmp_path / "out.jsonl")
    booked = Call("book_hotel", "book_hotel", {"bookstay": "2"}, ({"status": "booked", "ref": "7GAWK763"},))
    assert [call for turn in dialogue.turns for call in turn.calls] == [booked]


def test_states_imply_a_search_of_the_database_and_a_booking(tmp_path):
    rows = [{"name": f"inn {n}", "area": "north" if n else "south"} for n in range(9)]
    wants = {"area": ("north",), "stars": ("dontcare",)}
    booking = State("hotel", wants | {"bookstay": ("2",)}, bookings=({"name": "inn 8", "ref": "X1"},))
    turns = [Turn("user", "North", states=(State("hotel", wants),)), Turn("system", "Try Inn 8.")]
    turns += [Turn("user", "Two nights", states=(booking,)), Turn("system", "Done: X1.")]
    reparley.write(
        Corpus.of([Dialogue("d", tuple(turns))], database={"hotel": rows}), tmp_path / "out.jsonl", "chat"
    )
    (dialogue,) = reparley.read(tmp_path / "out.jsonl")
    find, book = (call for turn in dialogue.turns for call in turn.calls)
    assert (find.name, find.arguments, find.results[0]["count"]) == ("find_hotel", {"area": "north"}, 8)
    assert find.results[0]["matches"][0]["name"] == "inn 8"
    assert (book.name, book.arguments) == ("book_hotel", {"bookstay": "2", "name": "inn 8"})
    assert not list(call_faults(dialogue))


def test_real_files_round_trip(corpora, tmp_path):
    files = sorted((corpora / "formats" / "openai_chat").glob("*.jsonl"))
    assert files
    for file in files:
        assert load(reparley.convert(file, tmp_path / file.name, "chat").path) == load(file)
