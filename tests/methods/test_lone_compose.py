from random import Random

import pytest

from reparley import Dialogue
from reparley.dialogue.source import Source
from reparley.formats.utterances import marks
from reparley.methods.compose.lone import LoneComposer


def composed(first, *others, held_out=False):
    """What the first of some examples becomes. Each is written as `intent: marked text`."""
    pairs = (line.split(": ", 1) for line in (first, *others))
    corpus = [
        Dialogue(str(n), (marks.read(text, intent),), held_out=held_out and n > 0)
        for n, (intent, text) in enumerate(pairs)
    ]
    composer = LoneComposer(corpus)
    made = (composer.draw(Source(corpus[0], {}), Random(seed)).dialogue for seed in range(40))
    return {marks.write(dialogue.turns[0], {}) for dialogue in made if dialogue}


def test_a_phrase_comes_from_another_example_of_the_intent():
    others = ("ask: is it cold in [Oslo](city)?", "book: a table for [two](people) at [6 pm](time)")
    assert composed("ask: Will it [rain](sky)?", *others) == {"Will it [rain](sky) in [Oslo](city)?"}
    assert not composed("ask: Will it [rain](sky)?", *others, held_out=True)


def test_a_phrase_goes_only_if_the_intent_can_do_without_it():
    example = "book: a table for [4](people) people in [Oslo](city)"
    assert composed(example, "book: a table by the sea in [Oslo](city)") == {"a table in [Oslo](city)"}


def test_a_town_gives_way_to_another_sort_of_place_with_its_slots():
    assert composed("ask: is it cold in [Oslo](city)", "book: eat in [Reno](city), [Nevada](state)") == {
        "is it cold in [Reno](city), [Nevada](state)"
    }


@pytest.mark.parametrize(
    "example",
    [
        "ask: will it [rain](sky) here tonight",
        "ask: when will it [rain](sky) there",
        "ask: I hope it will not [rain](sky)",
        "ask: did it [rain](sky)",
        "ask: will it [pour](sky:rain)",
    ],
)
def test_an_example_that_a_phrase_might_contradict_is_left_alone(example):
    assert not composed(example, "ask: is it cold in [Peru](country) [tomorrow](date)")


def test_a_place_that_has_a_role_keeps_its_slot():
    assert not composed("fly: land in [Rome](to_city)", "fly: land in [Peru](country)")
