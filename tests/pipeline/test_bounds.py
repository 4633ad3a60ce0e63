"""What a run keeps of a corpus does not grow with it."""

import pytest

from builders import peak
from reparley import Corpus, Dialogue, Turn, check, fix, split
from reparley.dialogue.corpus import Part
from reparley.formats import scratch
from reparley.pipeline import reservoir, seen
from reparley.pipeline.reservoir import Reservoir, packed
from reparley.pipeline.seen import Keys


def test_the_reservoir_is_bounded_and_keeps_rare_kinds_in_order(monkeypatch):
    monkeypatch.setattr(reservoir, "MAX_BYTES", 10_000)
    kept = Reservoir()
    for at in range(5000):
        dialogue = Dialogue(str(at), (Turn("user", f"text {at}", intent="rare" if at % 1000 == 999 else "usual"),))
        kept.offer(dialogue, packed(dialogue))
    found = list(Corpus(parts=kept.parts))
    assert 9_000 < sum(len(packed(dialogue)) for dialogue in found) <= 10_000
    assert [int(d.id) for d in found if d.turns[0].intent == "rare"] == [999, 1999, 2999, 3999, 4999]
    assert [int(d.id) for d in found] == sorted(int(d.id) for d in found)


def test_the_filter_forgets_old_keys_rather_than_fill_up(monkeypatch):
    monkeypatch.setattr(seen, "_CAPACITY", 10)
    keys, digests = Keys(), [seen._key(str(number), b"text") for number in range(25)]
    keys.update(digests)
    assert [digest in keys for digest in digests] == [False] * 10 + [True] * 15


def requests(count, words="ferry"):
    def dialogues():
        return (Dialogue(f"{words}{n:0100}", (Turn("user", f"{words} {n}", intent="go"),)) for n in range(count))

    return Corpus(parts=lambda: [Part("", dialogues())])


@pytest.fixture
def small_shelves(monkeypatch):
    monkeypatch.setattr(scratch, "_HELD", 10)
    monkeypatch.setattr(scratch, "_MARKS", 64)


@pytest.mark.usefixtures("small_shelves")
@pytest.mark.parametrize(
    "work",
    [
        lambda count, _: sum(1 for _ in split(requests(count), 0.2).test),
        lambda count, _: check(requests(count), against=requests(count, "coach")),
        lambda count, folder: fix(requests(count), folder / f"{count}.jsonl"),
    ],
    ids=["split", "check", "fix"],
)
def test_a_dialogue_takes_a_few_bytes_at_most(tmp_path, work):
    work(20, tmp_path)  # imports
    (_, few), (_, many) = peak(lambda: work(200, tmp_path)), peak(lambda: work(2200, tmp_path))
    assert many < few + 2000 * 32


@pytest.mark.usefixtures("small_shelves")
def test_clashes_and_overlaps_are_found_however_far_apart(tmp_path):
    first, *rest = requests(100)
    corpus = [first, *rest, Dialogue(first.id, (Turn("user", "Ferry 0!", intent="stay"),))]
    found = check(corpus, against=[first, *requests(100, "coach")]).faults
    assert [fault.kind for fault in found] == ["duplicate-id", "two-intents", "test-overlap", "test-overlap"]
    assert [repair.kind for repair in fix(corpus, tmp_path / "a.jsonl").repairs] == ["duplicate-id"]
