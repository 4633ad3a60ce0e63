from itertools import islice

import pytest

from builders import dialogue, spanned, system, texts, user
from reparley import Corpus, ReparleyError, augment, read
from reparley.backends.wordnet import load_wordnet
from reparley.methods.synonyms import Synonyms
from reparley.methods.synonyms.inflection import inflect
from reparley.methods.synonyms.senses import linked
from reparley.methods.synonyms.uses import USES


def copies(source, **settings):
    return list(augment(source, recipe=[Synonyms(**settings)], copies=8, originals=False))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Book it for me", {"Reserve it for me"}),
        ("I booked it", {"I reserved it"}),
        ("I am interested in booking a room", {"I am interested in reserving a room"}),
        ("Cancel my bookings", {"Cancel my reservations"}),
        ("Is it an apartment?", {"Is it a flat?"}),
        ("Can you help me?", {"Can you assist me?"}),
        ("I do n't need parking", {"I do n't require parking"}),
        ("Take the auto", {"Take the automobile"}),
        ("It is usually late", {f"It is {word} late" for word in ("normally", "commonly", "ordinarily")}),
    ],
)
def test_part_of_speech_sense_and_inflection_are_kept(text, expected):
    assert {copy.turns[0].text for copy in copies(dialogue(text))} == expected


@pytest.mark.parametrize(
    "text",
    [
        "I will take it at 5 pm",
        "I liked that book",
        "Show book reviews",
        "Help me pay",
        "Turn right",
        "Tickets for auto racing",
        "How much the ticket costs",
        "Play The Movie",
        "İ need 我想要",
    ],
)
def test_other_senses_and_names_are_left_alone(text):
    assert copies(dialogue(text)) == []


def test_values_stay_with_or_without_a_span_and_so_does_the_system():
    source = dialogue("Please book the [great taxi](name)", system("I need a movie"), user("A movie", kind="movie"))
    (copy,) = copies(source)
    assert texts(copy) == ("Please reserve the great taxi", "I need a movie", "A movie")
    assert spanned(copy.turns[0]) == ["great taxi"]


def test_no_synonym_is_a_value_of_the_corpus():
    corpus = [dialogue("Is it an apartment?", id="a"), dialogue("A [flat](category) one", id="b")]
    assert copies(corpus) == []


def test_the_rate_sets_how_many_words_change():
    source = dialogue("Book a taxi to the movie")
    assert [copy.turns[0].text for copy in copies(source, rate=1)] == ["Reserve a cab to the film"]
    assert len(copies(source, rate=0.01)) == 3


def test_wordnet_bears_out_every_listed_use():
    wordnet = load_wordnet()
    for use in USES:
        words = use.words.split(", ")
        for other in filter(None, (*words[1:], *use.others.split(", "))):
            assert linked(wordnet, words[0], other, use.part), (words[0], other)
    assert not linked(wordnet, "taxi", "film", "n")


@pytest.mark.parametrize(
    ("lemma", "part", "forms"),
    [
        ("begin", "v", ["begin", "begins", "beginning"]),
        ("permit", "v", ["permit", "permits", "permitting", "permitted"]),
        ("verify", "v", ["verify", "verifies", "verifying", "verified"]),
        ("search for", "v", ["search for", "searches for", "searching for", "searched for"]),
        ("phone number", "n", ["phone number", "phone numbers"]),
        ("child", "n", ["child"]),
    ],
)
def test_only_sure_forms_are_made(lemma, part, forms):
    assert list(inflect(load_wordnet(), lemma, part).values()) == forms


def test_a_wrong_folder_fails_before_any_work(tmp_path):
    with pytest.raises(ReparleyError, match=r"not a folder or zip file with index\.sense"):
        copies(dialogue("Book it"), wordnet=str(tmp_path))


@pytest.mark.parametrize("path", ["sgd/train", "multiwoz/MultiWOZ_2.1/test.json"])
def test_it_changes_half_of_real_turns_and_the_guard_agrees(corpora, path):
    corpus = read(corpora / path)
    summary = augment(Corpus.of(islice(corpus, 150), corpus.schema), only="synonyms", copies=1).summary
    assert summary.changed_turns > 0.5 * summary.user_turns
    assert set(summary.rejected) <= {"unchanged"}
