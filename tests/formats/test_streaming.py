import pytest

from builders import peak
from reparley import Dialogue, Origin, Turn, read, write
from reparley.formats import sources


def copies(count):
    for n in range(count):
        turns = Turn("user", f"ferry {n}", intent="go"), Turn("system", "Yes")
        yield Dialogue(f"{n:0300}~1", turns, origin=Origin(f"{n:0300}", ("drop",), 0))


@pytest.mark.parametrize("to", ["reparley", "chat", "sgd", "bio", "conll", "uss", "table"])
def test_ten_times_the_corpus_takes_no_more_memory(tmp_path, monkeypatch, to):
    """Ids are long, so that keeping anything of each dialogue would show."""
    monkeypatch.setattr("reparley.formats.chat.adopt._SAMPLE", 10)
    monkeypatch.setattr("reparley.formats.table._SAMPLE", 10)
    monkeypatch.setattr(sources, "_HEAD", 4096)

    def there_and_back(count):
        path = write(copies(count), tmp_path / str(count), to).path
        return sum(dialogue.origin is not None for dialogue in read(path, to))

    there_and_back(2)  # imports
    (few, small), (many, large) = peak(lambda: there_and_back(130)), peak(lambda: there_and_back(1300))
    assert (few, many) == (130, 1300)
    assert large < small + 200_000


def test_so_it_is_when_rows_have_left_the_order_of_their_origins(tmp_path):
    file = write(copies(2000), tmp_path / "a.jsonl", "chat").path
    file.write_text("".join(reversed(file.read_text().splitlines(keepends=True))))
    next(iter(corpus := read(file)))
    found, used = peak(lambda: sum(int(one.origin.source) == 1999 - n for n, one in enumerate(corpus)))
    assert found == 2000
    assert used < 300_000
