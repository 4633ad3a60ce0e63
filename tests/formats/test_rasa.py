import re
import time
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from builders import dialogue, spanned
from reparley import augment, check, convert, read, write
from reparley.dialogue.corpus import Part
from reparley.dialogue.model import Dialogue, Span, Turn
from reparley.errors import InputError
from reparley.formats.utterances import marks

NLU = """\
# Our bot
version: "3.1"
nlu:
  # travel
  - intent: book
    examples: |
      - fly to [Oslo](city)
      # not an example
      - fly me to [NYC](city:New York) today
      - from [LA]{"entity": "city", "role": "from", "value": "Los Angeles"}
      - near [Rome][{"entity": "city"}, {"entity": "place"}]

  - intent: yes
    metadata: {source: survey}
    examples:
      - text: I would like to confirm that
        metadata: {tone: calm}
      # between
      - text: |
          sure
  - intent: faq/hours
    examples: |
      - when do you open
  - synonym: New York
    examples: |
      - big apple
  - lookup: city
    examples: |
      - Bergen
  - regex: zip
    examples: |
      - [0-9]{5}
responses:
  utter_faq/hours:
    - text: At nine.  # always
"""


@pytest.fixture
def nlu(tmp_path):
    (tmp_path / "nlu.yml").write_text(NLU)
    return tmp_path / "nlu.yml"


@pytest.fixture
def project(tmp_path):
    files = {
        "data/nlu.yml": NLU,
        "data/nlu/more.yml": "nlu:\n- intent: greet\n  examples: |\n    - hello, I would like a word\n",
        "data/rules.yml": "rules: []\n",
        "domain.yml": "intents: [book]\n",
        "credentials.yml": "token: secret\n",
        "tests/nlu.yml": "nlu:\n- intent: book\n  examples: |\n    - fly to [Lima](city)\n",
    }
    for name, text in files.items():
        (tmp_path / "bot" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "bot" / name).write_text(text)
    return tmp_path / "bot"


def turns(path):
    return [one.turns[0] for one in read(path)]


def blocks(path):
    return YAML(typ="safe").load(path)["nlu"]


def test_every_syntax_is_read(nlu):
    oslo, nyc, la, rome, confirm, sure, hours = turns(nlu)
    assert (oslo.text, oslo.intent, oslo.spans) == ("fly to Oslo", "book", (Span(7, 11, "city"),))
    assert [(act.values, act.canonical) for act in nyc.acts] == [(("NYC",), ("New York",))]
    assert la.spans[0].extra == {"entity": {"role": "from"}}
    assert [span.slot for span in rome.spans] == ["city", "place"]
    assert (confirm.intent, sure.text, hours.intent) == ("yes", "sure", "faq/hours")
    city = read(nlu).schema[""].slots["city"]
    assert (city.values, city.extra) == (("Bergen",), {"forms": {"New York": ["big apple"]}})


@pytest.mark.parametrize("saved", [NLU, "\ufeff" + NLU.replace("\n", "\r\n"), NLU.rstrip()])
def test_a_file_comes_back_as_it_was_even_through_the_native_format(tmp_path, saved):
    (tmp_path / "in.yml").write_bytes(saved.encode())
    convert(tmp_path / "in.yml", tmp_path / "all.jsonl", "reparley")
    convert(tmp_path / "all.jsonl", tmp_path / "out.yml", "rasa")
    assert (tmp_path / "out.yml").read_text() == NLU


def test_copies_join_their_intent_with_its_metadata_and_nothing_else_moves(nlu, tmp_path):
    made = augment(nlu, only="typos", copies=2)
    write(made, out := tmp_path / "out.yml")
    lines = iter(out.read_text().splitlines())
    assert all(line in lines for line in NLU.splitlines())
    assert [(t.text, t.intent, t.spans) for t in turns(out)] == [
        (t.text, t.intent, t.spans) for d in made for t in d.turns
    ]
    assert [example.get("metadata") for example in blocks(out)[1]["examples"]] == [{"tone": "calm"}] * 3 + [None]


def test_a_new_value_takes_its_own_canonical_value_and_keeps_the_role(nlu, tmp_path):
    write(augment(nlu, only="values", copies=20, originals=False), out := tmp_path / "out.yml")
    text = out.read_text()
    assert 'from [Bergen]{"entity": "city", "role": "from"}' in text
    assert 'fly to [NYC]{"entity": "city", "value": "New York"}' in text
    meant = {(act.values[0], act.canonical[0]) for turn in turns(out) for act in turn.acts}
    assert meant == {("NYC", "New York"), ("LA", "Los Angeles"), ("big apple", "New York")}


def test_a_project_is_written_whole_without_its_tests_or_secrets(project, tmp_path):
    write(augment(project), out := tmp_path / "out")
    written = {file.relative_to(out).as_posix() for file in out.rglob("*.yml")}
    assert written == {"data/nlu.yml", "data/nlu/more.yml", "data/rules.yml", "domain.yml"}
    assert "Lima" not in (out / "data/nlu.yml").read_text()
    write(augment(project), out, force=True)


def test_projects_are_not_merged_by_naming_the_folder_above(project):
    with pytest.raises(InputError, match=r"give one, such as .*bot$"):
        read(project.parent)


def test_without_originals_the_file_has_only_new_examples(project, tmp_path):
    write(augment(project, originals=False), out := tmp_path / "new.yml")
    assert {key for block in blocks(out) for key in block} == {"intent", "examples", "metadata"}
    assert "responses" not in out.read_text()
    assert {turn.text for turn in turns(out)}.isdisjoint(turn.text for turn in turns(project))


def test_one_file_of_a_project_has_all_its_nlu_and_says_what_it_lacks(project, tmp_path):
    written = convert(project, out := tmp_path / "one.yml", "rasa")
    assert turns(out) == turns(project)
    assert "# travel" in out.read_text()
    assert "responses of data/nlu.yml" in written.notes[0]


def test_intents_without_examples_go_and_new_ones_come(nlu, tmp_path):
    new = [Dialogue("a", (Turn("user", "nope", intent="no"),)), Dialogue("b", (Turn("user", "ok", intent="yes"),))]
    write(replace(read(nlu), parts=lambda: [Part("", new)]), out := tmp_path / "out.yml")
    assert [(turn.text, turn.intent) for turn in turns(out)] == [("ok", "yes"), ("nope", "no")]
    assert len(blocks(out)) == 5


@pytest.mark.parametrize(
    "text",
    [
        'nlu: [{intent: a, examples: "- I would like to go\\n- me too\\n"}]',
        '{"nlu": [{"intent": "a", "examples": [{"text": "I would like to go"}, {"text": "me too"}]}]}',
        "base: &x |\n  - I would like to go\n  - me too\nnlu:\n- intent: a\n  examples: *x\n",
    ],
)
def test_other_yaml_styles_are_augmented_too(tmp_path, text):
    (tmp_path / "in.yml").write_text(text)
    write(augment(tmp_path / "in.yml", only="typos", copies=1), tmp_path / "out.yml")
    said = [turn.text for turn in turns(tmp_path / "out.yml")]
    assert (said[0], said[2]) == ("I would like to go", "me too")


def test_what_cannot_be_marked_is_left_out_with_a_note(tmp_path):
    odd = Dialogue("odd", (Turn("user", "to a]b", (Span(3, 6, "city"),), intent="book"),))
    written = write([odd, dialogue("To\n[Oslo](city)")], out := tmp_path / "out.yml", "rasa")
    assert [(turn.text, turn.intent, spanned(turn)) for turn in turns(out)] == [("To Oslo", "inform", ["Oslo"])]
    assert any("1 example left out (the first is odd)" in note for note in written.notes)


@given(st.text('ab []():{}"', min_size=1, max_size=12), st.data())
def test_marks_read_back_or_are_refused(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    turn = Turn("user", text, (Span(start, data.draw(st.integers(start + 1, len(text))), "a:b"),))
    try:
        assert marks.read(marks.write(turn, {})) == turn
    except marks.MarkError:
        assert {"[", "]"} & {*text}


ONE_PATTERN = r"\[([^\]]+)\](?:\(%s([^:)]+)(?::([^)]+))?\)|(\{[^}]+\}|\[\s*\{.*?\}\s*\]))"


@given(st.lists(st.sampled_from([*"a/ \n[](){}:", "[a]", "[a](", "[a]{", "[a][", "[a][{", "}]"])).map("".join))
def test_marks_are_found_where_one_backtracking_pattern_finds_them(text):
    for syntax, guard in ((marks.RASA, ""), (marks.SPARING_LINKS, "(?!/)")):
        found = [(said.start(), said[1], *label.groups()[:3]) for said, label in marks._marks(text, syntax)]
        assert found == [(mark.start(), *mark.groups()) for mark in re.finditer(ONE_PATTERN % guard, text)]


@pytest.mark.parametrize("unit", ["[", "[a](", "[a](b:", "[a]{", "[a][{", "[a][{}"])
def test_the_longest_turn_of_unclosed_marks_is_read_in_a_moment(unit):
    text, start = unit * (100_000 // len(unit)), time.process_time()
    assert marks.read(text).text == text
    assert time.process_time() - start < 0.5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("nlu:\n- intent: a\n  examples: |\n    - ok\n    - [x]{city}\n", "line 5: the mark {city} is not JSON"),
        ('nlu:\n- intent: a\n  examples: |\n    - [x]{"role": "to"}\n', 'line 4: .* names no "entity"'),
        ("nlu:\n- intent: a\n  examples:\n    - hello\n", "line 4: .* write `examples: |`"),
        ("nlu:\n- intent: a\n  intent: b\n", "line 3: `intent:` is given twice"),
        ("nlu:\n- intent:\n  examples: |\n    - hi\n", "line 2: this intent has no name"),
        ("nlu: hello\n", "line 1: `nlu:` must be a list"),
        ("nlu:\n\t- intent: a\n", "line 2: not valid YAML"),
        ("nlu: &a\n- *a\n", "inside what it stands for"),
        ("nlu: []\n", "no example"),
    ],
)
def test_faults_name_their_place(tmp_path, text, message):
    (tmp_path / "in.yml").write_text(text)
    with pytest.raises(InputError, match=message):
        read(tmp_path / "in.yml")


def test_an_example_without_its_dash_is_pointed_out(tmp_path):
    (path := tmp_path / "nlu.yml").write_text(NLU.replace("# not an example", "take me home"))
    (fault,) = check(path).faults
    assert (fault.kind, fault.message[:22]) == ("skipped-line", "line 8: 'take me home'")
    assert write(read(path), tmp_path / "out.yml").notes == (f"{path}: {fault.message}",)
