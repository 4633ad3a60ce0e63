import gzip

import pytest

from builders import dialogue, trip
from reparley import InputError, ReparleyError, read, write
from reparley.formats import sources

TABLE = "text,intent\r\nUn café à Zürich,order\r\nÇa va très bien,chat\r\n"


def zipped(file):
    file.with_name(f"{file.name}.gz").write_bytes(gzip.compress(file.read_bytes()))
    file.unlink()


@pytest.mark.parametrize(("to", "name"), [("reparley", "a.jsonl"), ("sgd", "a.json"), ("table", "a.tsv")])
def test_a_gzipped_output_is_the_plain_one_compressed_and_reads_the_same(tmp_path, to, name):
    plain, packed, again = tmp_path / "1" / name, tmp_path / "2" / f"{name}.gz", tmp_path / "3" / f"{name}.gz"
    for path in (plain, packed, again):
        write([trip("a"), trip("b", "Bergen")], path, to)
    assert gzip.decompress(packed.read_bytes()) == plain.read_bytes()
    assert packed.read_bytes() == again.read_bytes()
    assert list(read(packed)) == list(read(plain))


def test_a_folder_whose_files_and_companions_are_gzipped_keeps_its_file_names(sgd, save, tmp_path):
    folder = save("in/dialogues_007.json", sgd).parent
    clean = list(read(folder))
    for file in list(folder.iterdir()):
        zipped(file)
    assert list(read(folder)) == clean
    write(read(folder), tmp_path / "out")
    assert (tmp_path / "out" / "dialogues_007.json").exists()


def test_a_damaged_gzip_file_is_named(tmp_path):
    (file := tmp_path / "a.csv.gz").write_bytes(gzip.compress(TABLE.encode())[:-12])
    with pytest.raises(InputError, match=r"a\.csv\.gz: the gzip file is damaged"):
        read(file)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-be", "gb18030"])
def test_another_encoding_is_refused_until_it_is_named(tmp_path, encoding, pack):
    (file := tmp_path / "a.csv").write_bytes(pack(TABLE.encode(encoding)))
    corpus = read(file, encoding=encoding)
    with pytest.raises(InputError, match=r"not UTF-8.*--encoding"):
        list(read(file))
    assert [d.turns[0].text for d in corpus] == ["Un café à Zürich", "Ça va très bien"]


def test_a_companion_in_utf8_is_read_as_such_beside_a_file_that_is_not(tmp_path):
    file = write([dialogue("To [Zürich](città)")], tmp_path / "a.json", "sgd").path
    clean = read(file)
    expected = list(clean)
    file.write_text(file.read_text("utf-8"), "cp1252")
    corpus = read(file, encoding="cp1252")
    assert (list(corpus), corpus.schema) == (expected, clean.schema)


@pytest.mark.parametrize(("encoding", "message"), [("klingon", "unknown encoding"), ("ascii", "is not in ascii")])
def test_a_wrong_encoding_is_a_message(tmp_path, encoding, message):
    (file := tmp_path / "a.csv").write_text(TABLE, "cp1252")
    with pytest.raises(ReparleyError, match=message):
        read(file, encoding=encoding)


def test_lines_lose_only_their_ends(tmp_path):
    (file := tmp_path / "a.txt").write_bytes("\ufeffa\r\n\r\n b\u2028c\rd".encode())
    assert list(sources.lines(file)) == ["a", "", " b\u2028c", "d"]


@pytest.mark.parametrize("names", [("train.csv", "test.csv.gz"), ("atis.train.conll", "atis.valid.conll")])
def test_splits_in_any_format_are_refused(tmp_path, names):
    for name in names:
        (tmp_path / name).write_text(TABLE, "utf-8")
    with pytest.raises(InputError, match="several splits"):
        read(tmp_path)


@pytest.mark.parametrize("tests", ["tests", "test"])
def test_a_rasa_project_with_tests_is_one_split(save, tmp_path, tests):
    nlu = "nlu:\n- intent: greet\n  examples: |\n    - {}\n"
    save("bot/data/nlu.yml", nlu.format("hello"))
    save("bot/domain.yml", "intents:\n- greet\n")
    for folder in (tests, "train_test_split"):
        save(f"bot/{folder}/test_nlu.yml", nlu.format("hi there"))
    assert [d.turns[0].text for d in read(tmp_path / "bot")] == ["hello"]
