import gzip
import json
import pickle
from codecs import BOM_UTF8
from unittest.mock import Mock

import pytest

from builders import peak
from reparley import InputError
from reparley.formats import jsonfile, scratch
from reparley.formats.sgd import acts_index
from reparley.formats.sgd.dialog_acts import ActsFile


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(acts_index, "_BLOCK", 1000)
    monkeypatch.setattr(scratch, "_HELD", 10)


def acts(count, value="é"):
    """With the acts last, the end of a turn looks like that of a dialogue."""
    return {
        f"{n}.json": {turn: {"span_info": [], "dialog_act": {"A-B": [[str(n), value]]}} for turn in "01"}
        for n in range(count)
    }


def entries(file):
    return {id: json.loads(bytes(acts_index.read(file, at))) for id, at in acts_index.extents(file).items()}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("value", ["é", '}}, "', "{\\", "longer than a block" * 99], ids=range(4))
@pytest.mark.parametrize(("name", "pack"), [("a.json", BOM_UTF8.__add__), ("a.json.gz", gzip.compress)])
def test_every_dialogue_is_found(tmp_path, indent, value, name, pack):
    content = acts(40) | {"odd": acts(1, value)["0.json"], "empty": {}, "twin": acts(1)["0.json"]}
    (file := tmp_path / name).write_bytes(pack(json.dumps(content, indent=indent, ensure_ascii=False).encode()))
    assert entries(file) == content


def test_the_last_entry_of_an_id_counts(tmp_path):
    (file := tmp_path / "a.json").write_text('{"a": {"0": 1}, "b": {"0": 2}, "a": {"0": 3}}')
    assert entries(file) == {"a": {"0": 3}, "b": {"0": 2}}


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: "",
        lambda text: text[:-1],
        lambda text: text[:-1] + ",}",
        lambda text: text + text,
        lambda text: text.replace('"20"', "20 20"),
        lambda text: text.replace('"20"', "[" * 500 + "]" * 500),
    ],
)
def test_a_broken_file_is_refused_as_any_other(tmp_path, spoil):
    (file := tmp_path / "a.json").write_text(spoil(json.dumps(acts(40), indent=1)))
    with pytest.raises(InputError) as whole:
        jsonfile.load(file)
    with pytest.raises(InputError) as cut:
        acts_index.extents(file)
    assert str(cut.value) == str(whole.value)


def test_the_file_is_never_held_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(scratch, "_MARKS", 8)
    (file := tmp_path / "a.json").write_text(json.dumps(acts(3000)))
    acts_index.extents(file)  # imports
    found, used = peak(lambda: len(acts_index.extents(file)))
    assert found == 3000
    assert used < file.stat().st_size / 5


def test_a_file_that_has_been_indexed_can_be_sent_to_a_worker(tmp_path):
    (file := tmp_path / "a.json").write_text(json.dumps(acts(40)))
    sent = ActsFile(file)
    assert sent.entries == pickle.loads(pickle.dumps(sent)).entries


def test_a_block_that_is_full_of_false_seams_is_not_decoded_for_each(tmp_path, monkeypatch):
    monkeypatch.setattr(acts_index, "_BLOCK", 50_000)
    monkeypatch.setattr(acts_index, "_decoded", decoded := Mock(wraps=acts_index._decoded))
    content = {"a": {str(turn): {"dialog_act": {}} for turn in range(3000)}}
    (file := tmp_path / "a.json").write_text(json.dumps(content))
    assert entries(file) == content
    assert decoded.call_count < 300
