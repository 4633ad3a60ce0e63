import gzip
import json
import re
from contextlib import nullcontext
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from capped import reparley, resource
from reparley import Dialogue, InputError, ReparleyError, Turn, augment, check, read, write
from reparley.dialogue import limits
from reparley.formats import FORMATS, nesting
from reparley.pipeline.recipe import load_recipe

HEADER = '{"reparley": 1}\n'
LONG = "a " * (limits.TURN_LENGTH // 2) + "a"
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
MILLIONS = 5_000_000


def nested(levels):
    return "[" * levels + "]" * levels


def transcript(text="Hi", more=""):
    return f'{{"messages": [{{"role": "user", "content": "{text}"}}]{more}}}\n'


def gzip_bomb(file):
    file.write_bytes(gzip.compress(b" " * 10_000_000) * 1000)


def zip_bomb(name):
    def make(file):
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            archive.writestr(name, b" " * (limits.UNPACKED_BYTES + 1))

    return make


def endless_line(file):
    with file.open("w") as opened:
        opened.write(transcript())
        opened.truncate(2_000_000_000)  # a sparse file


PAST = [
    ("a.jsonl", lambda: transcript(LONG), "dialogue 1, turn 0: the turn has more than 100,000 characters"),
    ("a.csv", lambda: f"text\n{LONG * 9}\n", "line 2: .* the turn has more than 100,000 characters"),
    ("a.conll", lambda: "ab\tO\n" * MILLIONS * 2, "line 1: the turn has more than 100,000 characters"),
    ("a.txt", lambda: "USER\tHi\t\t\n" * MILLIONS, "line 10001: the dialogue has more than 10,000 turns"),
    ("a.csv", lambda: "dialogue,text\n" + "a,Hi\n" * MILLIONS, "line 10002: the dialogue has more than 10,000"),
    ("a.jsonl", endless_line, "line 2: the line has more than 100,000,000 characters"),
    ("a.jsonl", lambda: transcript(more=f', "x": {nested(MILLIONS)}'), "line 1, column 155: the JSON is nested"),
    ("a.yml", lambda: f"nlu:\n- {nested(MILLIONS)}", "line 2: the YAML is nested too deeply; the limit is 100"),
    ("a.yml", lambda: f"{LAUGHS}nlu: *a40", "line 18: its aliases repeat too much"),
    ("a.json.gz", gzip_bomb, "it unpacks to more than 300 times its size"),
    ("data.zip", zip_bomb("data/dialogues.json"), "data/dialogues.json: it unpacks to more than 300 times"),
    ("a.xlsx", zip_bomb("xl/sharedStrings.xml"), "xl/sharedStrings.xml: it unpacks to more than 300 times"),
]


def refusal(*arguments):
    """What a command says when it may use 400 MB of memory."""
    done = reparley(*arguments, prepare=lambda: resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20)))
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    return done.stderr


@pytest.mark.parametrize(("name", "make", "message"), PAST, ids=[f"{name} {said[:40]}" for name, _, said in PAST])
def test_past_a_limit_comes_a_refusal_in_little_memory(tmp_path, name, make, message):
    file = tmp_path / name
    make(file) if make.__code__.co_argcount else file.write_text(make())
    said = refusal("check", file)
    file.unlink()
    assert re.match(f"Error: {re.escape(str(file))}: {message}", said)


def test_so_it_does_for_recipes_and_copies(tmp_path):
    (file := tmp_path / "a.jsonl").write_text(transcript())
    (recipe := tmp_path / "recipe.yaml").write_text(f"{LAUGHS}version: *a40")
    command = "augment", file, "-o", tmp_path / "out"
    assert f"{recipe}: line 18: its aliases repeat too much" in refusal(*command, "--recipe", recipe)
    assert "from 1 to 10000" in refusal(*command, "--copies", 10**12)


@pytest.mark.parametrize("to", FORMATS)
def test_every_format_holds_a_turn_of_5000_words_and_a_dialogue_of_1000_turns(tmp_path, to):
    wordy = Dialogue(
        "a", (Turn("user", "Hi", intent="a"), Turn("system", "Hi"), Turn("user", "ferry " * 4999 + "a", intent="a"))
    )
    long = Dialogue("b", tuple(Turn(("user", "system")[n % 2], f"turn {n}", intent="a") for n in range(1000)))
    said = {turn.text for one in read(write([wordy, long], tmp_path / "out", to).path) for turn in one.turns}
    assert {wordy.turns[2].text, "turn 998"} <= said


def test_dialogues_in_memory_have_the_same_limits():
    assert check([Dialogue("a", (Turn("instructions", LONG), Turn("user", LONG[1:])))]).turns == 2
    with pytest.raises(InputError, match=r"^dialogue 0, turn 0: the turn has more"):
        augment([{"text": LONG}])
    with pytest.raises(InputError, match=r"^dialogue a: the dialogue has more"):
        check([Dialogue("a", (Turn("user", "Hi"),) * (limits.TURNS + 1))])
    with pytest.raises(ReparleyError, match="row 0: it is nested too deeply"):
        check([{"text": "Hi", "x": json.loads(nested(limits.NESTING))}])


@pytest.mark.parametrize(
    ("name", "pattern", "above"),
    [
        ("a.jsonl", HEADER + '{"id": "a", "turns": [], "extra": {"x": %s}}', 2),
        ("a.jsonl", transcript(more=', "x": %s'), 1),
        ("a.jsonl", transcript(more=', "tools": [{"x": %s}]'), 3),
        ("a.jsonl", transcript(text='Hi", "x": %s, "y": "'), 3),
        ("a.json", '{"a": {"log": [{"text": "Hi"}], "x": %s}}', 2),
        ("a.json", '[{"dataset": "", "data_split": "", "dialogue_id": "a", "turns": [], "x": %s}]', 2),
        ("a.yml", "x: %s\nnlu:\n- {intent: a, examples: '- Hi'}", 1),
        ("a.yml", "x: &x %s\ny: [*x]\nnlu:\n- intent: a\n  examples: |\n    - Hi", 2),
        ("a.csv", 'text\n"[Hi]{""entity"": ""a"", ""x"": %s}"', 1),
    ],
)
def test_nesting_is_read_and_written_up_to_the_limit(tmp_path, name, pattern, above):
    (file := tmp_path / name).write_text(pattern % nested(limits.NESTING - above))
    assert list(read(write(read(file), tmp_path / "out" / name).path)) == list(read(file))
    file.write_text(pattern % nested(limits.NESTING - above + 1))
    with pytest.raises(InputError, match=r"line \d.*nested too deeply; the limit is 100 levels"):
        list(read(file))


@given(st.text('[]{}"\\a'), st.sampled_from([limits.NESTING, limits.NESTING + 1]), st.integers(1, 50))
def test_brackets_in_strings_neither_add_to_the_nesting_nor_hide_it(text, levels, block):
    value = text
    for level in range(levels):
        value = [text, value] if level % 2 else {text: value}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nesting, "_BLOCK", block)
        with pytest.raises(RecursionError) if levels > limits.NESTING else nullcontext():
            nesting.check(json.dumps(value).encode())


def test_aliases_are_of_use_unless_they_hold_themselves(tmp_path):
    (file := tmp_path / "recipe.yaml").write_text("version: 1\nmethods: {drop: &a {weight: 2}, typos: *a}")
    assert [method.weight for method in load_recipe(file).methods] == [2, 2]
    file.write_text("version: 1\nmethods: &a {drop: *a}")
    with pytest.raises(InputError, match=r"line 2: the alias \*a is inside"):
        load_recipe(file)


def test_the_docs_state_every_limit():
    page = (Path(__file__).parents[1] / "docs" / "limits.md").read_text("utf-8")
    for name, limit in vars(limits).items():
        if isinstance(limit, int):
            said = f"{limit >> 30} GB" if name == "CORPUS_BYTES" else f"{limit:,}"
            assert re.search(rf"(?<![\d,]){said}(?!,?\d)", page), name
