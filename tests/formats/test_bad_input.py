import gzip
import json
from codecs import BOM_UTF8
from pathlib import Path

import pytest

from reparley.errors import InputError
from reparley.formats import FORMATS, read, write


def complaint(path, format=None):
    with pytest.raises(InputError) as caught:
        list(read(path, format))
    assert str(caught.value).startswith(str(path))
    return str(caught.value)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("", "the file is empty"),
        ("\ufeff \r\n", "the file is empty"),
        ("[]", "holds no dialogues"),
        ('{"a": 1}', "format is not recognised"),
        ('{"a": 1,\n "b": 2}', """format is not recognised from '{"a": 1,'"""),
        ('[\n {"é": 1,, "frames": []}]', "line 2, column 10: broken JSON"),
        ('{"a": {"log": [\n', "line 1, column 16: broken JSON: it ends too early"),
        ('{"a": {"log": ' + "[" * 100_000, "nested too deeply"),
        ('{"dialogue_id": "a", "services": []}', "expected `array`, got `object`"),
        ('{"a": {"log": [{"text": 3}]}}', "dialogue a, log[0].text: expected `str`, got `int`"),
        ('[{"log": [{}]}]', "dialogue 1, log[0]: object missing required field `text`"),
        ('{"a": {"log": [{"text": "", "metadata": {"taxi": {}}}]}}', "dialogue a, log[0]: a user's turn has"),
        ('{"reparley": 1}\n', "holds no dialogues"),
        ('{"reparley": 1}\n\n{"id": "a", "turns": [}', "line 3, column 23: broken JSON"),
        (
            '{"reparley": 1}\n{"id": "a", "turns": [], "gaol": 1}',
            "line 2, dialogue a: object contains unknown field",
        ),
    ],
    ids=lambda text: text[:30],
)
def test_messages_name_the_place_and_cause(sgd, save, content, expected):
    assert expected in complaint(save("in/bad.json", content))


def test_a_wrong_shape_in_sgd_names_dialogue_and_path(sgd, save):
    slot = sgd[0]["turns"][1]["frames"][0]["slots"][0]
    slot["start"] = "3"
    assert "dialogue 1_00000, turns[1].frames[0].slots[0].start: expected" in complaint(save("in/a.json", sgd))
    del slot["start"]
    assert "dialogue 1_00000, turns[1], slot 'date': expected either" in complaint(save("in/a.json", sgd))


def test_missing_paths_and_empty_folders(tmp_path):
    assert "no such file" in complaint(tmp_path / "absent.json")
    assert "no dialogue files" in complaint(tmp_path)
    assert "has no data.json" in complaint(tmp_path, "multiwoz")


@pytest.mark.parametrize("names", [("train/schema.json", "dev/schema.json"), ("val.json", "test.json")])
def test_a_folder_of_splits_asks_for_one(save, tmp_path, names):
    for name in names:
        save(name, "[]")
    message = complaint(tmp_path)
    assert "several splits" in message
    assert all(name.removesuffix("schema.json") in message for name in names)


NAMES = {"rasa": "a.yml", "table": "a.csv", "uss": "a.txt", "conll": "a.conll", "bio": "a", "dstc11": "a"}


@pytest.fixture(params=FORMATS)
def written(request, sgd, save, tmp_path):
    output = tmp_path / "out" / NAMES.get(request.param, "a.json")
    return write(read(save("in/a.json", sgd)), output, request.param)


def files_of(written):
    return list(written.path.iterdir()) if written.path.is_dir() else [written.path]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named_and_then_read(written, encoding):
    clean = list(read(written.path))
    for file in files_of(written):
        file.write_bytes(file.read_bytes().decode("utf-8-sig").encode(encoding))
    assert "--encoding" in complaint(written.path)
    assert list(read(written.path, encoding=encoding)) == clean


def test_gzipped_files_read_the_same(written):
    clean = list(read(written.path))
    for file in files_of(written):
        file.write_bytes(gzip.compress(file.read_bytes()))
        packed = file.rename(f"{file}.gz")
    assert list(read(written.path if written.path.is_dir() else packed)) == clean


def test_suffixes_in_capitals_read_the_same(written, tmp_path):
    def content():
        corpus = read(folder)
        return [dialogue.turns for dialogue in corpus], corpus.schema, len(corpus.inputs)

    folder = write(read(written.path), tmp_path / "folder").path
    clean = content()
    for file in [file for file in folder.rglob("*.*") if file.suffix != ".zip"]:
        file.rename(file.with_suffix(file.suffix.upper()))
        assert content() == clean


def test_files_as_windows_saves_them_read_the_same(written):
    clean, blank = list(read(written.path)), b"" if written.format in NAMES else b"\r\n"
    for file in filter(Path.is_file, written.path.parent.rglob("*")):
        content = file.read_bytes().removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")
        file.write_bytes(BOM_UTF8 + blank + content.replace(b"\n", b"\r\n" + blank))
    assert [dialogue.turns for dialogue in read(written.path)] == [dialogue.turns for dialogue in clean]


def damaged(value):
    """Copies of some JSON, each with one part removed or of another type."""
    yield from (None, 1, "x", [], {}, [None], {"x": None})
    if isinstance(value, dict):
        for key, item in value.items():
            yield {k: v for k, v in value.items() if k != key}
            yield from ({**value, key: other} for other in damaged(item))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from ([*value[:index], other, *value[index + 1 :]] for other in damaged(item))


@pytest.mark.parametrize("format", ["sgd", "multiwoz"])
def test_any_damage_is_a_message_or_is_read(sgd, multiwoz, tmp_path, format):
    path, messages = tmp_path / "in" / "a.json", 0
    for content in damaged(sgd if format == "sgd" else {"A": multiwoz}):
        path.write_text(json.dumps(content))
        try:
            list(read(path, format))
        except InputError:
            messages += 1
    assert messages > 100
