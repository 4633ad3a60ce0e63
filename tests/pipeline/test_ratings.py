"""Copies of rated dialogues keep their turns and their tone."""

import re

import pytest
from msgspec.structs import replace

from builders import trip
from reparley import ReparleyError, augment
from reparley.dialogue.edit import Edit
from reparley.dialogue.model import Dialogue, Turn
from reparley.dialogue.source import Source
from reparley.guard.tone import reject_tone
from reparley.methods.base import WordMethod
from rewriters import ScriptedBackTranslate

SAID = (
    "Hello, I need a new charger. Can you help me?",
    "Try another cable.",
    "Okay. Could you please check again?",
    "It is on its way.",
    "That sounds good. Thanks.",
)
NUGGETS = ("CNUG0", "HNUG", "CNUG", "HNUG*", "CNUG*")
PLAIN = Dialogue("d", tuple(Turn("system" if at % 2 else "user", text) for at, text in enumerate(SAID)))
BY_TURN = replace(
    PLAIN, turns=tuple(replace(t, ratings={"nugget": {n: 2}}) for t, n in zip(PLAIN.turns, NUGGETS, strict=True))
)
WHOLE = replace(PLAIN, ratings={"overall": {"4": 3}})


class Gushes(WordMethod, frozen=True):
    name = "gushes"

    def edit(self, wording, rng):
        return [
            Edit(start, start, "happy " if "good" in wording.text else "then ") for start, *_ in wording.free[:1]
        ]


@pytest.mark.parametrize("rated", [BY_TURN, WHOLE])
def test_a_recipe_skips_what_would_change_a_rating_and_keeps_the_tone(rated):
    def stronger(corpus):
        return [t.text for d in corpus for t in d.turns if re.search("much|great|perfect|Well,|Oh|!", t.text)]

    assert stronger(augment([PLAIN], copies=30))
    made = augment([rated], copies=30, originals=False)
    copies = list(made)
    assert not stronger(copies)
    assert len(copies) == 30
    for copy in copies:
        assert (copy.ratings, [t.ratings for t in copy.turns]) == (rated.ratings, [t.ratings for t in rated.turns])
        assert copy.turns[1::2] == rated.turns[1::2]
        assert "please" in copy.turns[2].text.lower()
    assert made.summary.skipped_as_rated == {"volunteer": 1, "compose": 1}
    assert "volunteer, compose" in made.summary.ratings_remark


@pytest.mark.parametrize("name", ["mix", "recombine", "compose", "volunteer", "sequential", "speech"])
def test_only_refuses_it_with_the_cause_and_what_can_be_used(name):
    with pytest.raises(ReparleyError, match=rf"rated dialogues \(1\).*`{name}` changes .* use values, .*phrases"):
        list(augment([trip("other"), BY_TURN], only=["phrases", name]))


def test_a_rated_dialogue_that_is_held_out_stops_nothing():
    assert augment([trip("other"), replace(WHOLE, held_out=True)], only="speech").summary.new == 4


def test_a_setting_can_be_what_changes_a_rating():
    assert augment([WHOLE], recipe=[ScriptedBackTranslate(judge="")], copies=1).summary.new == 1
    both = augment([WHOLE], recipe=[ScriptedBackTranslate(judge="", system=True)], copies=1)
    assert (both.summary.new, both.summary.shortfall) == (0, {"rated": 1})


def test_a_turn_that_loses_its_tone_is_refused_alone():
    [copy] = made = augment([WHOLE], recipe=[Gushes()], copies=1, originals=False)
    assert [was == now for was, now in zip(WHOLE.turns, copy.turns, strict=True)] == [
        False,
        True,
        False,
        True,
        True,
    ]
    assert made.summary.rejected == {"tone changed": 1}


@pytest.mark.parametrize(
    ("before", "after", "kept"),
    [
        ("Thanks, that is great.", "Thank you, that is excellent.", True),
        ("I'd like a refund.", "I want a refund.", True),
        ("That is great.", "That is fine.", False),
        ("Thanks.", "Thanks a lot.", False),
        ("Thanks.", "Thanks!", False),
        ("It is really slow.", "It is slow.", False),
        ("Where is it?", "Well, where is it?", False),
        ("Good food, bad wine.", "Bad food, good wine.", False),
        ("取消订单", "请取消订单", False),
    ],
)
def test_tone(before, after, kept):
    assert (reject_tone(Source(WHOLE, {}), 0, before, after) is None) == kept
