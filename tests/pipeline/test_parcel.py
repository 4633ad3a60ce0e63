import pytest
from msgspec.structs import fields, replace

import reparley
from builders import trip
from reparley import Act, Span, Turn
from reparley.dialogue.model import Call, Citation, State
from reparley.pipeline.parcel import pack, unpack
from reparley.pipeline.summary import Copied
from sharding import SOME

OTHER = Turn(
    "instructions",
    "Other words",
    (Span(0, 5, "other"),),
    (Act("other"),),
    (State("other"),),
    (Call("other"),),
    "other",
    (Citation("hotel", "1", "faq", "2"),),
    {"A": {"1": 2}},
    {"other": 1},
)


def sent(source, *copies):
    (copied,) = unpack([source], pack([source], [Copied(list(copies))]))
    return copied.copies


@pytest.mark.parametrize("field", [field.name for field in fields(Turn)])
def test_a_change_to_any_part_of_a_turn_arrives(field):
    source = trip()
    first, *rest = source.turns
    copy = replace(source, turns=(replace(first, **{field: getattr(OTHER, field)}), *rest))
    assert sent(source, copy) == [copy] != [source]


def test_copies_with_fewer_more_or_no_spans_and_turns_arrive():
    source = trip()
    bare = tuple(replace(turn, spans=()) for turn in source.turns)
    copies = [replace(source, turns=turns) for turns in (bare, source.turns[1:], (*source.turns, OTHER), ())]
    assert sent(source, *copies) == copies


def test_what_a_copy_shares_with_its_source_is_not_sent_and_is_shared_again():
    source = next(iter(SOME))
    _, copy = reparley.augment([source], only="drop", copies=1)
    assert len(pack([source], [Copied([copy])])) < len(pack([replace(source, turns=())], [Copied([copy])])) / 3
    (arrived,) = sent(source, copy)
    assert arrived == copy
    assert all(new.rewords(old) for new, old in zip(arrived.turns, source.turns, strict=True))
