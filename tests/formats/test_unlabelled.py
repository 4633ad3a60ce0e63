import json

import pytest

import reparley
from builders import texts, trip
from reparley import InputError
from reparley.formats.unlabelled import read_unlabelled


def topical_chat(file, *said):
    content = [{"message": message, "agent": "agent_1", "knowledge_source": ["FS1"]} for message in said]
    file.write_text(json.dumps({"t_1": {"article_url": "", "config": "A", "content": content}}, indent=2))
    return file


def said_in(path):
    return [texts(dialogue) for dialogue in read_unlabelled(path)]


def test_a_text_file_has_one_utterance_a_line(tmp_path):
    (tmp_path / "lines.txt").write_bytes("\ufeffHello there.\r\n\r\nTo Łódź, please.\n".encode())
    assert said_in(tmp_path / "lines.txt") == [("Hello there.",), ("To Łódź, please.",)]


def test_a_text_file_of_a_known_format_is_read_as_that(tmp_path):
    (tmp_path / "table.txt").write_text("text\tintent\nplay jazz\tmusic\n")
    assert said_in(tmp_path / "table.txt") == [("play jazz",)]


def test_a_corpus_is_read_as_ever(tmp_path):
    reparley.write([trip()], tmp_path / "train.json", "sgd")
    assert said_in(tmp_path / "train.json") == [texts(trip())]


def test_a_topical_chat_folder_gives_its_training_file_or_else_all(tmp_path):
    assert said_in(topical_chat(tmp_path / "test_rare.json", "Hi", "Hello")) == [("Hi", "Hello")]
    topical_chat(tmp_path / "valid_rare.json", "Jazz?")
    assert said_in(tmp_path) == [("Hi", "Hello"), ("Jazz?",)]
    topical_chat(tmp_path / "train.json", "Rock?")
    assert said_in(tmp_path) == [("Rock?",)]


def test_faults_are_named(tmp_path):
    with pytest.raises(InputError, match=r"chat.json: dialogue t_1, content\[1\].message: expected"):
        said_in(topical_chat(tmp_path / "chat.json", "Hi", 3))
    with pytest.raises(InputError, match="no such file"):
        said_in(tmp_path / "absent.txt")


def test_the_real_topical_chat_is_read_whole(corpora):
    assert sum(map(len, said_in(corpora / "opendomain" / "conversations"))) == 46_903
