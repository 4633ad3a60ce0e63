from dataclasses import replace

import pytest

from capped import snapshot
from reparley.dialogue.corpus import Part
from reparley.errors import InputError
from reparley.formats import FORMATS, read, write


@pytest.fixture
def corpus(sgd, save):
    return read(save("in/dialogues_001.json", sgd).parent)


@pytest.mark.parametrize(
    ("output", "force", "complaint"),
    [
        ("old.json", False, "already exists"),
        ("notes", False, "already exists"),
        ("notes", True, "would delete thesis.txt"),
        ("in", True, "is an input"),
        ("in/dialogues_001.json", True, "is an input|inside the input"),
        ("in/../in/more", True, "inside the input folder"),
        ("link", True, "is an input"),
        ("link/more.json", True, "inside the input folder"),
        ("hard.json", True, "is an input"),
        ("", True, "holds the input"),
        ("old.json/below", True, "cannot be written"),
        ("v1.0", True, "not a file"),
    ],
)
def test_refusals_come_before_any_work_and_change_nothing(corpus, save, tmp_path, output, force, complaint):
    save("old.json", "old")
    save("notes/thesis.txt", "years of work")
    (tmp_path / "v1.0").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "in")
    (tmp_path / "hard.json").hardlink_to(tmp_path / "in" / "schema.json")
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match=complaint):
        write(replace(corpus, parts=lambda: pytest.fail("iterated")), tmp_path / output, force=force)
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("to", FORMATS)
@pytest.mark.parametrize("output", ["new/deep/out", "new/out.json", "old", "old.json"])
def test_an_interrupted_write_leaves_things_as_they_were(corpus, save, tmp_path, to, output):
    def interrupted():
        yield from corpus
        raise KeyboardInterrupt

    if to in ("bio", "dstc11"):  # They are always folders.
        output = output.removesuffix(".json")
    save("old.json", "old")
    save("old/data.json", "old")
    before = snapshot(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        write(replace(corpus, parts=lambda: [Part("", interrupted())]), tmp_path / output, to, force=True)
    assert snapshot(tmp_path) == before


def test_force_replaces_an_earlier_output_entirely(corpus, tmp_path):
    write(corpus, tmp_path / "out")
    write(corpus, tmp_path / "out", "reparley", force=True)
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["dialogues.jsonl"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "out"]


def test_a_file_that_appears_during_the_work_is_spared(corpus, save, tmp_path):
    def dialogues():
        save("out.jsonl", "theirs")
        yield from corpus

    with pytest.raises(InputError, match="already exists"):
        write(dialogues(), tmp_path / "out.jsonl")
    assert (tmp_path / "out.jsonl").read_text() == "theirs"


def test_a_name_that_belies_the_format_is_remarked_on(corpus, tmp_path):
    assert any("whatever its name" in note for note in write(corpus, tmp_path / "a.json", "table").notes)
    assert not any("whatever its name" in note for note in write(corpus, tmp_path / "a.csv", "table").notes)
