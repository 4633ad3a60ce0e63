"""What a run keeps of a corpus does not grow with it."""

from reparley import Corpus, Dialogue, Turn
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
