from random import Random

from rapidfuzz.distance import OSA

from builders import dialogue, texts
from reparley import augment
from reparley.dialogue.edit import edit_text
from reparley.dialogue.evidence import Wording
from reparley.dialogue.words import Word
from reparley.methods.typos import Typos


def slips(word):
    wording, rng = Wording(word, (Word(0, len(word), word),)), Random(0)
    return {edit_text(word, Typos().edit(wording, rng)) for _ in range(500)}


def test_the_four_kinds_of_slip():
    assert slips("help") >= {"hwlp", "hlep", "hellp", "hlp"}


def test_a_wrong_key_is_a_neighbour():
    assert {slip[1] for slip in slips("has") if len(slip) == 3 and slip[2] == "s"} == set("qwsz")


def test_a_slip_is_one_mistake_that_spares_the_first_letter_and_the_case():
    assert all(OSA.distance(slip, "Assist") == 1 and slip[0] == "A" for slip in slips("Assist"))
    assert all(slip.isupper() for slip in slips("HELP"))


def test_a_slip_never_makes_a_word_that_means_something():
    assert slips("note").isdisjoint({"not"})
    assert slips("then").isdisjoint({"ten", "the", "them"})


def test_short_words_are_left_alone():
    assert slips("me") == {"me"}


def test_the_rate_is_the_share_of_free_words():
    text = "could really want something like that"
    for rate, expected in ((0.01, 1), (1.0, 5)):
        (copy,) = augment(dialogue(text), recipe=[Typos(rate=rate)], copies=1, originals=False)
        assert sum(a != b for a, b in zip(text.split(), texts(copy)[0].split(), strict=True)) == expected


def test_the_words_that_make_a_time_an_arrival_stay():
    made = list(augment(dialogue("I want to get there by [15:30](time)"), only="typos", copies=20, originals=False))
    assert made
    assert all("get there by" in texts(copy)[0] for copy in made)
