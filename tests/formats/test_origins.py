import pytest

from reparley import Dialogue, InputError, Origin, Turn, read, write


def example(id, text, intent, source=None):
    return Dialogue(id, (Turn("user", text, intent=intent),), origin=source and Origin(source, ("phrases",), 3))


EXAMPLES = [
    example("x", "hello there", "greet"),
    example("y", "see you", "bye"),
    example("x~1", "hi there", "greet", "x"),
    example("y~1", "see you later", "bye", "y"),
]


def origins(corpus):
    return {dialogue.turns[0].text: (dialogue.id, dialogue.origin) for dialogue in corpus}


@pytest.mark.parametrize(
    ("to", "name"), [("rasa", "a.yml"), ("table", "a.csv.gz"), ("bio", "a"), ("chat", "a.jsonl")]
)
def test_ids_and_origins_come_back_from_a_format_with_no_room_for_them(tmp_path, to, name):
    written = write(EXAMPLES, tmp_path / name, to)
    assert any("origins.jsonl" in note for note in written.notes)
    assert origins(read(written.path)) == origins(EXAMPLES)
    write(EXAMPLES, written.path, to, force=True)


def test_origins_outlive_sorting_and_new_rows(tmp_path):
    file = write(EXAMPLES, tmp_path / "a.csv", "table").path
    header, *rows = file.read_text("utf-8").splitlines()
    file.write_text("\n".join([header, rows[0].replace("hello", "howdy"), *reversed(rows[1:])]), "utf-8")
    found = origins(read(file))
    assert found.pop("howdy there")[1] is None
    assert found == origins(EXAMPLES[1:])


def test_rows_with_one_text_keep_their_own_ids_in_any_order(tmp_path):
    alike = [EXAMPLES[1], *(example(f"x~{n}", "hello", "greet", f"source {n}") for n in range(4))]
    file = write(alike, tmp_path / "a.csv", "table").path
    header, *rows = file.read_text("utf-8").splitlines()
    order = [0, 1, 4, 2]
    file.write_text("\n".join([header, *(rows[n] for n in order), rows[1]]), "utf-8")
    assert [(one.id, one.origin) for one in read(file)] == [(alike[n].id, alike[n].origin) for n in (*order, 3)]


def test_an_output_without_copies_has_no_origin_file_and_removes_a_stale_one(tmp_path):
    write(EXAMPLES, tmp_path / "a.csv", "table")
    write(EXAMPLES[:2], tmp_path / "a.csv", "table", force=True)
    assert [file.name for file in tmp_path.iterdir()] == ["a.csv"]


def test_another_file_of_that_name_is_spared(tmp_path):
    (tmp_path / "a.csv.origins.jsonl").write_text("mine")
    with pytest.raises(InputError, match="some other file"):
        write(EXAMPLES, tmp_path / "a.csv", "table", force=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_a_damaged_origin_file_is_named(tmp_path):
    write(EXAMPLES, tmp_path / "a.csv", "table")
    with (tmp_path / "a.csv.origins.jsonl").open("a") as file:
        file.write('{"id": 1}\n')
    with pytest.raises(InputError, match=r"origins\.jsonl: line 6"):
        list(read(tmp_path / "a.csv"))
