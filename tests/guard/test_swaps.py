import pytest

from builders import user
from reparley.dialogue.edit import Edit
from reparley.guard.swaps import reject_swaps

TURN = user("Do not book the [Great Inn](name) from Monday, or the lucky star")


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("book", "reserve", None),
        ("book", "", "evidence lost"),
        ("not", "hardly", "evidence lost"),
        ("from", "off", "evidence lost"),
        ("book", "book twice", "new meaning"),
        ("book", "economy", "new value"),
        ("book", "inn", "new value"),
        ("Great", "Good", "value damaged"),
        ("lucky", "fortunate", "value damaged"),
    ],
)
def test_evidence_may_give_way_to_a_synonym_and_nothing_else_may(old, new, reason):
    swap = Edit(start := TURN.text.index(old), start + len(old), new)
    assert reject_swaps(TURN, [swap], {"inn", "lucky", "star"}, frozenset({"economy"})) == reason
