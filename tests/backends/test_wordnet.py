import zipfile

import pytest

from reparley import ReparleyError
from reparley.backends import wordnet
from reparley.backends.wordnet import Sense, load_wordnet

BROADER = "00000000 06 n 01 car 0 000 | a vehicle\n"
TINY = {
    "index.sense": f"cab%1:06:00:: {len(BROADER):08} 1 4\ncab_rank%1:06:00:: 00000000 1 0\n",
    "data.noun": BROADER + f"{len(BROADER):08} 06 n 02 cab 0 taxi_cab 0 001 @ 00000000 n 0000 | a car for hire\n",
    "noun.exc": "oxen ox\n",
    **dict.fromkeys(("data.verb", "data.adj", "data.adv", "verb.exc"), ""),
}


@pytest.fixture
def archive(tmp_path):
    (path := tmp_path / "corpora" / "wordnet.zip").parent.mkdir()
    with zipfile.ZipFile(path, "w") as opened:
        for name, text in TINY.items():
            opened.writestr(f"wordnet/{name}", text)
    return path


def test_it_reads_the_zip_file_where_nltk_keeps_it(archive, monkeypatch):
    monkeypatch.setenv("NLTK_DATA", str(archive.parents[1]))
    tiny = load_wordnet.__wrapped__()
    (sense,) = tiny.senses("Cab")
    assert sense == Sense("cab", "n", 4, len(BROADER))
    assert (tiny.synset(sense), tiny.neighbours(sense)) == (["cab", "taxi cab"], ["car"])
    assert (tiny.irregular("ox", "n"), tiny.senses("ca")) == (["oxen"], [])


def test_a_damaged_file_is_refused(archive):
    archive.write_bytes(archive.read_bytes()[:100])
    with pytest.raises(ReparleyError, match="not a folder or zip file"):
        load_wordnet(str(archive))


def test_a_missing_wordnet_fails_with_the_command_that_installs_it(monkeypatch):
    monkeypatch.setattr(wordnet, "_usual_places", list)
    with pytest.raises(ReparleyError, match=r"python -m nltk\.downloader wordnet"):
        load_wordnet.__wrapped__()
