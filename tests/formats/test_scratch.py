from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from reparley.formats import scratch
from reparley.formats.scratch import Shelf

KEYS = ["", "a", "A", "1", "é", "\ud800", "a\0b"]


@given(st.lists(st.tuples(st.sampled_from(KEYS), st.none() | st.integers(), st.booleans())))
def test_a_shelf_is_a_dict_wherever_its_entries_are(steps):
    shelf, plain = Shelf(), {}
    with patch.object(scratch, "_HELD", 2):
        for key, value, only_if_new in steps:
            if only_if_new:
                assert shelf.setdefault(key, value) == plain.setdefault(key, value)
            else:
                shelf[key] = plain[key] = value
    assert sorted(shelf) == sorted(plain)
    assert len(shelf) == len(plain)
    assert [(key in shelf, shelf.get(key, "no")) for key in KEYS] == [
        (k in plain, plain.get(k, "no")) for k in KEYS
    ]
