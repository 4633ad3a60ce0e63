import pytest
from hypothesis import given
from hypothesis import strategies as st

from builders import spanned, user
from reparley.dialogue.articles import with_articles
from reparley.dialogue.edit import Edit, EditConflictError, edit_text, edit_turn, rewrite_turn
from reparley.dialogue.model import Span, Turn

TEXT = st.text(max_size=6)


@st.composite
def edited_turns(draw):
    """A turn in stretches, some of them spans and some of them replaced, with what should come of it."""
    stretches = draw(st.lists(st.tuples(TEXT.filter(bool), st.booleans(), st.none() | TEXT), max_size=8))
    text, spans, edits, values = "", [], [], []
    for old, is_span, new in stretches:
        start, text = len(text), text + old
        if new is not None:
            edits.append(Edit(start, len(text), new))
        if is_span:
            spans.append(Span(start, len(text), "slot"))
            values.append(old if new is None else new)
    expected = "".join(old if new is None else new for old, _, new in stretches)
    return Turn("user", text, tuple(spans)), draw(st.permutations(edits)), expected, values


@given(edited_turns())
def test_spans_follow_any_edits_in_any_order(case):
    turn, edits, text, values = case
    edited = edit_turn(turn, edits)
    assert (edited.text, spanned(edited)) == (text, values)


def test_an_insertion_at_the_edge_of_a_span_stays_outside_it():
    edited = edit_turn(user("to [Oslo](city)"), [Edit(3, 3, "sunny "), Edit(7, 7, " please")])
    assert (edited.text, spanned(edited)) == ("to sunny Oslo please", ["Oslo"])


@pytest.mark.parametrize("edits", [[Edit(1, 5, "")], [Edit(0, 2, ""), Edit(1, 2, "x")], [Edit(7, 9, "")]])
def test_edits_that_cut_a_span_overlap_or_leave_the_text_are_refused(edits):
    with pytest.raises(EditConflictError):
        edit_turn(user("to [Oslo](city)"), edits)


def test_a_rewrite_carries_spans_into_any_order():
    turn = rewrite_turn(user("from [Oslo](origin) to [Rome](city)"), ["To ", (13, 17), ", leaving ", (0, 9)])
    assert (turn.text, spanned(turn)) == ("To Rome, leaving from Oslo", ["Oslo", "Rome"])


def test_a_rewrite_cannot_leave_a_span_out():
    with pytest.raises(EditConflictError, match="city"):
        rewrite_turn(user("to [Oslo](city)"), ["to Oslo"])


@pytest.mark.parametrize(
    ("text", "new", "expected"),
    [
        ("a X place", "Italian", "an Italian place"),
        ("An X place", "Thai", "A Thai place"),
        ("an X place", "European", "a European place"),
        ("a X table", "8 pm", "an 8 pm table"),
        ("a X car", "SUV", "an SUV car"),
        ("(an X)", "Golf", "(a Golf)"),
        ("at the X", "The Oak", "at The Oak"),
        ("plan B/a X", "Italian", "plan B/a Italian"),
    ],
)
def test_the_article_suits_the_new_word(text, new, expected):
    at = text.index("X")
    assert edit_text(text, with_articles(text, [Edit(at, at + 1, new)])) == expected
