from collections import Counter
from random import Random

import pytest

from builders import dialogue, texts
from reparley import augment
from reparley.dialogue.edit import edit_text
from reparley.dialogue.evidence import Wording
from reparley.dialogue.words import Word
from reparley.methods.drop import Drop


def variants(text, rate=1.0):
    copies = augment(dialogue(text), recipe=[Drop(rate=rate)], copies=30, originals=False)
    return {texts(copy)[0] for copy in copies}


def test_a_word_goes_with_one_space_and_nothing_else():
    assert variants("Book  the table\tat [Nando's](name) please.", rate=0.01) == {
        "Book  table\tat Nando's please.",
        "Book  the table\tat Nando's.",
    }


def test_only_small_words_go():
    wording, rng = Wording("Find the calm hotel", (Word(5, 8, "the"), Word(9, 13, "calm"))), Random(0)
    left = Counter(edit_text(wording.text, Drop(rate=0.01).edit(wording, rng)) for _ in range(300))
    assert left == {"Find calm hotel": 300}


@pytest.mark.parametrize(
    "text", ["Well, book two rooms, please.", "well , book two rooms , please .", "Please. Really!"]
)
def test_punctuation_is_never_stranded(text):
    assert variants(text) == set()


def test_a_sentence_is_never_emptied():
    found = variants("Oh please please. Book two rooms.")
    assert found
    assert all(text.split(".")[0].strip() and "  " not in text and " ." not in text for text in found)


def test_the_article_follows_the_word_that_is_left():
    assert "Book an old hotel" in variants("Book a really old hotel", rate=0.01)


def test_a_higher_rate_drops_more():
    text = "I think that I would really like to get the one that you want me to try"
    few, many = ({len(variant.split()) for variant in variants(text, rate)} for rate in (0.01, 0.5))
    assert max(many) < max(few) == len(text.split()) - 1
