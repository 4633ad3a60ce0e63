import subprocess
import sys

import pytest

import reparley
from reparley import Act, Dialogue, ReparleyError, Span, Turn
from reparley.backends import extras
from reparley.dialogue.lexicon import MEANINGFUL
from reparley.methods.contextual import ContextualInsert, ContextualSubstitute
from reparley.methods.contextual.frames import ADDITIONS, SWAPS

BOTH = pytest.mark.parametrize("kind", [ContextualSubstitute, ContextualInsert])


def said(text, *values, id="one"):
    spans = tuple(Span(text.index(value), text.index(value) + len(value), "name") for value in values)
    acts = tuple(Act("inform", slot="name", values=(value,)) for value in values)
    return Dialogue(id, (Turn("user", text, spans, acts),))


@pytest.fixture
def variants(tiny_masked_lm):
    """All that a method can make of a text: a random model objects to nothing."""

    def make(kind, text, *values, **settings):
        method = kind(model=str(tiny_masked_lm), **settings)
        texts = set()
        for seed in range(3):  # a run gives up on the last variants after a few duplicates
            copies = reparley.augment([said(text, *values)], recipe=[method], copies=60, originals=False, seed=seed)
            texts.update(copy.turns[0].text for copy in copies)
            assert set(copies.summary.rejected) <= {"unchanged", "duplicate"}
        return texts

    return make


def test_substitutes_keep_the_request(variants):
    assert variants(ContextualSubstitute, "I want a one way flight.") == {
        f"I {verb} a one way flight." for verb in ("need", "require", "would like")
    }


def test_insertions_add_no_fact(variants):
    assert variants(ContextualInsert, "I want a one way flight.", words=1) == {
        *(f"I {word} want a one way flight." for word in ("really", "just", "actually", "do")),
        *(f"{word} I want a one way flight." for word in ("So", "Well", "Oh")),
    }


@pytest.mark.parametrize("text", ["I don't need parking.", "Do I need a ticket?", "Can you find me one?"])
def test_words_that_are_alike_elsewhere_are_left(variants, text):
    assert variants(ContextualSubstitute, text) == set()


@BOTH
def test_a_value_that_looks_like_a_frame_stays_whole(variants, kind):
    texts = variants(kind, "I need to hear I want a river. I need a ticket.", "I want a river")
    assert texts
    assert all("hear I want a river" in text for text in texts)


def test_nothing_goes_after_an_abbreviation(variants):
    assert not any("St please" in text for text in variants(ContextualInsert, "I need a taxi to St. Ives."))


def test_case_and_spacing_are_kept(variants):
    assert "Fine.\n\tThis sounds good  !" in variants(ContextualSubstitute, "Fine.\n\tThat sounds good  !")
    assert "So what is the fare to JFK?" in variants(ContextualInsert, "What is the fare to JFK?")
    assert "so what is the fare ?" in variants(ContextualInsert, "what is the fare ?")
    assert "Tell me this. SO WHAT IS IT?" in variants(ContextualInsert, "Tell me this. WHAT IS IT?")


@BOTH
def test_a_typed_mask_is_only_text(variants, kind):
    texts = variants(kind, "Is <mask> on? I want to see <mask> at </s>.")
    assert texts
    assert all(text.count("<") == 3 and text.count("<mask>") == 2 for text in texts)


@BOTH
@pytest.mark.parametrize(("text", "floor"), [("Book it", 0), ("I want a flight.", 1), ("我想订一张票", 0)])
def test_no_candidate_means_no_edit(variants, kind, text, floor):
    assert variants(kind, text, floor=floor) == set()


@BOTH
@pytest.mark.parametrize(
    "text", ["I want a room. " * 1250, "I want a room and " * 1000], ids=["sentences", "run-on"]
)
def test_a_turn_far_longer_than_the_model_takes_is_edited(tiny_masked_lm, kind, text):
    [copy] = reparley.augment([said(text)], recipe=[kind(model=str(tiny_masked_lm))], copies=1, originals=False)
    assert copy.turns[0].text != text
    assert copy.turns[0].text.count("a room") == text.count("a room")


def test_a_value_of_the_corpus_is_never_brought_in(tiny_masked_lm):
    corpus = [said("I want a flight."), said("Play Require", "Require", id="two")]
    copies = reparley.augment(corpus, recipe=[ContextualSubstitute(model=str(tiny_masked_lm))], copies=9)
    assert copies.summary.new == 2
    assert "new value" not in copies.summary.rejected


def test_no_frame_offers_a_word_that_can_carry_a_label():
    offered = {word for frame in SWAPS + ADDITIONS for option in frame.options for word in option.split()}
    assert offered.isdisjoint(MEANINGFUL)


@BOTH
def test_a_sentence_is_read_once_for_all_turns_and_copies(tiny_masked_lm, monkeypatch, kind):
    from reparley.backends.masked_lm import MaskedLM

    read, fill = [], MaskedLM.fill
    monkeypatch.setattr(MaskedLM, "fill", lambda self, clozes: read.extend(clozes) or fill(self, clozes))
    corpus = [said(f"Room {n}. We want a taxi.", id=str(n)) for n in range(300)]
    assert reparley.augment(corpus, recipe=[kind(model=str(tiny_masked_lm))], copies=2).summary.new > 550
    assert len(read) == 1


@BOTH
def test_the_same_seed_gives_the_same_copies(tiny_masked_lm, kind):
    corpus = [
        said(f"That sounds good. I need a taxi for {n}, can you please book it?", id=str(n)) for n in range(9)
    ]
    runs = [list(reparley.augment(corpus, recipe=[kind(model=str(tiny_masked_lm))], seed=s)) for s in (1, 1, 2)]
    assert runs[0] == runs[1]
    assert [copy.turns for copy in runs[0]] != [copy.turns for copy in runs[2]]


@BOTH
def test_a_missing_extra_gives_the_command(monkeypatch, kind):
    monkeypatch.setattr(extras, "find_spec", lambda module: None)
    with pytest.raises(ReparleyError, match=r'pip install "\.\[neural\]"'):
        next(iter(reparley.augment([said("I want a flight.")], recipe=[kind()])))


def test_importing_the_methods_loads_no_extra():
    script = "import sys, reparley.methods.contextual; assert not {'numpy', 'torch'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
