import pytest

from fuzz.parsers import SEEDS, TARGETS
from reparley import InputError, read
from reparley.pipeline.recipe import load_recipe

FINDINGS = [
    ("rasa", b"---\nb: &b { [{}]}\nnlu:\n-  *b\n: >\n   - c\n"),
    ("rasa", b"nlu:\n- intent: a\n  examples:\n  - text:\n  "),
    ("recipes", b"%YAML 1.0\n---\nversion: 1"),
    ("recipes", b"version: !!int \n"),
    ("conll", b"#ty\r\tB\tB-cO\r\n"),
    ("conll", b"\x1f\r\tO"),
    ("uss", b"USER\tR\tOVERALL\n\n"),
    ("bio", "\ufeff\ufeffa b|O O".encode()),
    ("bio", " \ufeffa b|O O".encode()),
    ("bio", b"Lly rr\n|O O|O  B-b"),
    ("bio", b"\x00\x00f|O"),
    ("conll", b"#\tO\r\tO"),
    ("conll", b"\x1f" + b"\t" * 28 + b"\r\x0c\t\t\t;\t\tO\t"),
    ("rasa", b"nl  ntenlu:\n- intent: a!\n!  nlu:\n- intent: a\n  examples:\n  - text: |\n  ntent  to [Osudes: []"),
    pytest.param("recipes", b"version: 0x" + b"1" * 5000, id="a number that Python cannot print"),
    pytest.param("bio", b"a" + b"-" * 60_000 + b"|O", id="a text that its tokens' spaces make too long"),
]


@pytest.mark.parametrize(("target", "data"), [*FINDINGS, *((t, s.encode()) for t in SEEDS for s in SEEDS[t])])
def test_an_input_is_refused_or_comes_back_unchanged(tmp_path, target, data):
    TARGETS[target](data, tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conll", "to\tO\n\0\0\0\tO\n", "line 2: a NUL byte"),
        ("a.conll", "to\tO\n\tB-city\n", "line 2: the tag B-city has no token"),
        ("a.yml", "nlu:\n- intent: " + "1" * 1001, "line 2: a number has more than 1,000 digits"),
        ("a.yml", 'nlu:\n- intent: "\\ud83d"\n', "line 2: an escape stands for half a character"),
        (
            "a.yml",
            'nlu:\n- intent: a\n  examples: |\n    - [b]{"entity": "\\ud83d"}',
            "line 4: the mark .* not JSON",
        ),
    ],
)
def test_a_refusal_says_where(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        list(read(tmp_path / name))


def test_a_key_that_a_project_would_not_be_found_by_is_refused(tmp_path):
    (tmp_path / "a.yml").write_text("version: '3.1'\n? nlu\n: - intent: a\n    examples: |\n      - hi\n")
    with pytest.raises(InputError, match="line 2: write a plain `nlu:`"):
        read(tmp_path / "a.yml", "rasa")


@pytest.mark.parametrize(
    "content", ["# id = 1\n#fun\tO\n", "\n" * 2000 + "#fun\tO\n", "\ufeff\ufeff# a b\n#fun\tO"]
)
def test_a_sentence_may_be_only_hashtags(tmp_path, content):
    (tmp_path / "a.conll").write_text(content, "utf-8")
    assert [dialogue.turns[0].text for dialogue in read(tmp_path / "a.conll")] == ["#fun"]


def test_files_that_were_joined_lose_each_byte_order_mark(tmp_path):
    (tmp_path / "a.conll").write_text("\ufeffhi\tO\n\n" * 2, "utf-8")
    assert [dialogue.turns[0].text for dialogue in read(tmp_path / "a.conll")] == ["hi", "hi"]


def test_an_emoji_that_json_escaped_is_one_character_in_yaml(tmp_path):
    (tmp_path / "a.yml").write_text('nlu:\n- intent: a\n  examples:\n  - text: "\\ud83d\\ude00"\n')
    assert [dialogue.turns[0].text for dialogue in read(tmp_path / "a.yml")] == ["😀"]


def test_valid_but_odd_yaml_gives_no_warning(tmp_path, recwarn):
    (tmp_path / "a.yaml").write_text("version: &a 1\nmethods: &a {drop: }")
    assert load_recipe(tmp_path / "a.yaml").methods
    assert not recwarn
