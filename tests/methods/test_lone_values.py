import re
import tomllib
from importlib.resources import files
from random import Random

import pytest

from reparley import augment
from reparley.dialogue.model import Dialogue
from reparley.dialogue.spoken.dates import WEEKDAYS
from reparley.dialogue.words import fold
from reparley.formats.utterances import marks
from reparley.methods.values import Values
from reparley.methods.values.lone import stock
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


def test_no_value_doubles_or_misfits_the_noun_after_it():
    others = (f"eat: so i want [{kind}](kind) food" for kind in ("greek", "seafood", "brunch"))
    assert copies("eat: i want [thai](kind) food", *others) == {"i want [greek](kind) food"}


def test_a_word_gives_way_only_to_one_seen_between_like_words():
    others = ("ask: so will it [snow](sky)", "ask: is it [hot](sky)", "ask: do I need a [coat](sky)")
    assert copies("ask: will it [rain](sky)", *others) == {"will it [snow](sky)"}


def test_values_that_stand_alone_after_a_preposition_replace_each_other_as_nouns():
    others = ("book: sign up for [boxing](class)", "book: a spot in [zumba](class)", "book: a [hard](class) one")
    found = copies("book: the [yoga](class) class", "book: get me into [yoga](class)", *others)
    assert found == {"the [boxing](class) class", "the [zumba](class) class"}
    assert not copies("ask: will it [rain](sky)", "ask: any chance of [rain](sky)", "ask: risk of [fog](sky)")


def test_a_person_with_a_pronoun_stays_whatever_the_slot_is_called():
    others = ("book: a class with [Maria](trainer)", "book: an hour with [Priya](trainer)")
    assert copies("book: a session with [Tom](trainer)", *others)
    assert not copies("book: a session with [Tom](trainer), he was great", *others)


def test_no_part_of_the_day_comes_to_stand_beside_an_hour():
    found = copies("book: yoga [tomorrow](day) at [6 am](time)", "book: yoga [tonight](day)")
    assert found
    assert not [text for text in found if "tonight" in text]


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


def filled(first, *others, **settings):
    """The first values of an example's copies."""
    return {re.search(r"\[(.*?)\]", text)[1] for text in copies(first, *others, **settings)}


def test_every_built_in_pattern_gives_plain_words():
    lists = tomllib.loads(files(stock.__package__).joinpath("stock.toml").read_text("utf-8"))
    for pattern in "|".join(lists.values()).split("|"):
        assert re.fullmatch(r"[^\s{}|]+(?: [^\s{}|]+)*", stock.fill(pattern.strip(), Random(0)))


def test_the_lists_include_the_words_that_dialogues_draw_on():
    assert {"jazz", "grunge"} <= stock.members("genre")
    assert {"sushi", "paella"} <= stock.members("dish")


@pytest.mark.parametrize(
    "example",
    [
        "play: play my [Road Trip](playlist) playlist",
        "play: something by [Ann Lee](singer)",
        "watch: show the [Dark Water](movie_name) trailer",
        "go: fly to [Peru](country)",
        "book: a table at [Old Mill](restaurant_name)",
    ],
)
def test_a_slot_of_a_known_sort_gets_names_that_the_corpus_lacks(example):
    found = filled(example)
    assert len(found) > 25
    assert all(name[0].isupper() or name[0].isdigit() for name in found)
    assert all(name == name.lower() for name in filled(example.lower()))


def test_titles_vary_in_length():
    assert len({len(title.split()) for title in filled("watch: show [Dark Water](movie)")}) > 3


@pytest.mark.parametrize(
    ("example", "name"),
    [
        ("ask: will it [rain](weather)", "precipitation"),
        ("ask: is it [cloudy](weather)", "sky"),
        ("set: make it [orange](light_color)", "colour"),
        ("go: move to [Utah](state)", "state"),
    ],
)
def test_a_word_gives_way_to_a_built_in_one_of_its_class(example, name):
    found = {fold(value) for value in filled(example)}
    assert len(found) > 3
    assert found <= stock.members(name)


@pytest.mark.parametrize("example", ["buy: an [orange](flavour) soda", "set: turn it [on](state)"])
def test_a_built_in_word_needs_both_the_slots_name_and_its_value(example):
    assert not copies(example)


def test_a_closed_set_gets_no_built_in_value():
    others = [
        f"set: {verb} it [{colour}](color)" for verb in ("turn", "paint", "dye") for colour in ("red", "blue")
    ]
    assert filled("set: turn it [red](color) please", *others) == {"blue"}


def test_no_built_in_list_is_used_where_nothing_is_to_be_generated():
    assert not copies("ask: will it [rain](weather)", generated=0)


def test_a_built_in_value_that_the_corpus_has_in_another_slot_is_left_out():
    found = filled("ask: will it [rain](weather)", "buy: get me [snow](product)")
    assert "hail" in found
    assert "snow" not in found


def test_a_time_takes_the_forms_that_its_preposition_and_slot_allow():
    others = ("wake: ring on [May 3](datetime)", "wake: ring [in two hours](datetime)")
    assert not any(re.search("day|in |/", time) for time in filled("wake: wake me at [6 am](datetime)", *others))
    assert any("/" in date for date in filled("wake: wake me on [June 5](datetime)", *others))
    assert not any(re.search(r"[ap]m\b|:", date) for date in filled("book: a table for [June 5](date)"))
    assert filled("wake: wake me [every Monday](datetime)", others[0]) <= {
        f"every {day.title()}" for day in WEEKDAYS
    }


def test_a_slot_with_a_lookup_gets_no_made_up_name(tmp_path):
    (path := tmp_path / "nlu.yml").write_text(
        "nlu:\n- intent: hours\n  examples: |\n    - hours for [Leeds](city)\n"
        "- lookup: city\n  examples: |\n    - Leeds\n    - York\n"
    )
    made = augment(path, only="values", copies=20, originals=False)
    assert [copy.turns[0].text for copy in made] == ["hours for York"]
