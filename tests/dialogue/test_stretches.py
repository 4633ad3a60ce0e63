from hypothesis import given
from hypothesis import strategies as st

from reparley.dialogue.edit import Edit, edit_turn, move
from reparley.dialogue.model import Span, Turn
from reparley.dialogue.stretches import Stretches

STRETCH = st.tuples(st.integers(0, 12), st.integers(0, 12)).map(lambda edges: tuple(sorted(edges)))


@given(st.lists(STRETCH, max_size=6), STRETCH)
def test_it_answers_as_a_look_at_each_stretch_would(stretches, asked):
    start, end = asked
    assert Stretches(stretches).touch(start, end) == any(low < end and start < high for low, high in stretches)
    assert Stretches(stretches).hold(start, end) == any(low <= start and end <= high for low, high in stretches)


@given(st.lists(st.tuples(st.booleans(), st.text("xy", max_size=3)), min_size=20, max_size=20), st.lists(STRETCH))
def test_many_edits_move_spans_as_a_few_do(changes, stretches):
    edits = [Edit(at, at + replaces, new) for at, (replaces, new) in enumerate(changes)]
    turn = Turn("user", "a" * 20, tuple(Span(*stretch, "slot") for stretch in stretches))
    assert [(span.start, span.end) for span in edit_turn(turn, edits).spans] == [
        move(*stretch, edits) for stretch in stretches
    ]
