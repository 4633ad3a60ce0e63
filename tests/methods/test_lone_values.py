import re
from random import Random

import pytest

from reparley import augment
from reparley.dialogue.model import Dialogue
from reparley.formats.utterances import marks
from reparley.methods.values import Values
from reparley.methods.values.lone.times import another_time


def copies(first, *others, values=None, **settings):
    """What the first of some examples becomes. Each is written as `intent: marked text`."""
    pairs = (line.split(": ", 1) for line in (first, *others))
    corpus = [Dialogue(str(n), (marks.read(text, intent),)) for n, (intent, text) in enumerate(pairs)]
    made = augment(corpus, recipe=[Values(**settings)], values=values, copies=30, originals=False)
    return {marks.write(one.turns[0], {}) for one in made if one.origin.source == "0"}


def test_any_slot_is_filled_from_its_pool_and_the_article_follows():
    found = copies(
        "order: a [ham](topping) pizza", "order: one with a [tuna](topping)", "order: an [olive](topping)"
    )
    assert found == {"a [tuna](topping) pizza", "an [olive](topping) pizza"}


def test_a_word_gives_way_only_to_one_seen_between_like_words():
    others = ("ask: so will it [snow](sky)", "ask: is it [hot](sky)", "ask: do I need a [coat](sky)")
    assert copies("ask: will it [rain](sky)", *others) == {"will it [snow](sky)"}


def test_a_relative_is_not_swapped_for_a_name():
    others = ("pay: send it to my [sister](person)", "pay: send it to [Bob](person)")
    assert copies("pay: pay my [dad](person)", *others) == {"pay my [sister](person)"}


def test_a_value_that_tells_the_intent_stays():
    assert not copies(
        "about_a: what is [Alpha](product)", "b: what is [Beta](product)", "about_a: [Gamma](product)?"
    )
    assert not copies("order_pizza: get a [pizza](food)", "order_pizza: [ham](food) on a [bun](food)")


def test_a_value_stays_beside_the_one_that_the_intent_is_named_after():
    assert not copies("versus_beta: compare [Alpha](city) and [Beta](city)", "book: go to [Gamma](city)")


def test_an_intent_gets_no_value_that_belongs_to_another():
    examples = [
        f"{intent}: {words} [{name}](app_name)"
        for intent, name in (("x", "Maps"), ("y", "Mail"))
        for words in (intent, intent * 2, intent * 3)
    ]
    assert not copies(*examples)


@pytest.mark.parametrize(
    "example",
    [
        "go: [Oslo](city), yes, Oslo",
        "go: two [Oslo](city)s",
        'go: near [Oslo][{"entity": "city"}, {"entity": "place"}]',
        "go: from [Monday](date) to [Friday](date)",
        "go: pay [Anna](person) her share",
    ],
)
def test_a_value_that_other_words_depend_on_stays(example):
    assert not copies(example, "go: to [Rome](city) from [Tuesday](date) to see [Bob](person)")


def test_equal_values_stay_equal_and_different_ones_different():
    found = copies("go: [Oslo](city) to [Rome](city) and back to [Oslo](city)", "go: see [Lima](city)")
    assert len(found) > 5
    for first, second, third in (re.findall(r"\[(.*?)\]", text) for text in found):
        assert first == third != second


def test_numbers_keep_their_order():
    others = ("rate: a [9](score) for it", "rate: just [3](score)")
    assert copies("rate: [4](score) out of [6](best)", *others) == {"[3](score) out of [6](best)"}


def test_given_rows_are_taken_whole_and_kept_slots_stay():
    example, rows = "play: play [Help](song) by [Ann](artist)", {"": [{"song": "Blue", "artist": "Joni"}]}
    assert copies(example, values=rows) == {"play [Blue](song) by [Joni](artist)"}
    assert {text.partition(" by ")[2] for text in copies(example, keep=("artist",))} == {"[Ann](artist)"}


def test_no_copy_is_another_intents_example_in_other_case():
    assert copies("say: [tea](drink)", "say: I said [milk](drink)", "say: or [cola](drink)", "buy: Cola!") == {
        "[milk](drink)"
    }


@pytest.mark.parametrize(
    ("value", "shape"),
    [
        ("Monday at 4 pm", r"[A-Z]\w+day at \d+(:\d\d)? pm"),
        ("in two hours", r"in (?!one)[a-z]+ hours"),
        ("May 3rd, 2030", r"May \d+(st|nd|rd|th), 2030"),
        ("周一上午6点", r"周.上午\d+点"),
    ],
)
def test_a_time_is_varied_in_its_own_words(value, shape):
    found = {another_time(value, Random(seed)) for seed in range(30)}
    assert len(found) > 5
    assert all(re.fullmatch(shape, new) for new in found)


def test_a_count_that_the_sentence_explains_stays():
    other = "book: get [5](count) tickets"
    assert copies("book: I need [2](count) tickets", other)
    assert copies("book: I need [2](count) tickets for my wife and me", other) == set()


def test_a_given_sum_is_said_as_it_was_typed():
    assert "send [$75](amount)" in copies("pay: send [$50](amount)", values={"amount": ["$75"]})
