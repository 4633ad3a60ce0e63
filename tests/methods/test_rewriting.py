"""The base of the methods that rewrite freely, shielding, back-translate and paraphrase."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builders import dialogue, spanned, system, texts, trip, user
from reparley import ReparleyError, augment, check
from reparley.demo.corpus import demo_corpus
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.source import Source
from reparley.guard.passage import Passage
from reparley.methods.back_translate import BackTranslate, Pivot
from reparley.methods.paraphrase import Paraphrase
from reparley.methods.rewriting.shielding import Shield, restore
from reparley.methods.values import Values
from rewriters import Scripted, ScriptedParaphrase


def run(dialogues, method, copies=1):
    result = augment(dialogues, recipe=[method], copies=copies, originals=False)
    return list(result), result.summary.rejected


def shielded(marked):
    made, inventory = dialogue(marked), Inventory()
    inventory.add(made)
    passage = Passage.whole(Source(made, {}), 0)
    return passage, Shield(passage, inventory)


@pytest.fixture
def models(monkeypatch):
    """By name, the scripted models that have been loaded. Those with "t5" in their name take instructions."""
    pytest.importorskip("ctranslate2")
    loaded = {}
    monkeypatch.setattr(
        "reparley.backends.seq2seq.load", lambda name: loaded.setdefault(name, Scripted(name, "t5" in name))
    )
    return loaded


def test_only_what_passes_is_drawn_and_refusals_are_counted_once():
    made, rejected = run([dialogue("Hello. I need a coach to [Oslo](city).")], ScriptedParaphrase(judge=""), 4)
    assert list(map(texts, made)) == [("Hello. I want a coach to Oslo.",)]
    assert spanned(made[0].turns[0]) == ["Oslo"]
    assert (rejected["new negation"], rejected["role changed"]) == (2, 1)


def test_the_system_is_rewritten_on_request_only():
    source = dialogue("I need a coach.", system("Could you go to [Oslo](city)?"))
    assert texts(run([source], ScriptedParaphrase(judge=""))[0][0])[1] == "Could you go to Oslo?"
    assert texts(run([source], ScriptedParaphrase(judge="", system=True))[0][0])[1] == "Can you go to Oslo?"


def test_a_share_of_the_turns_is_changed():
    source = dialogue(*["I need a coach."] * 4)
    assert texts(run([source], ScriptedParaphrase(judge="", turns=0.5))[0][0]).count("I want a coach.") == 2


def test_rewrites_carry_new_values():
    corpus = demo_corpus()
    made = augment(corpus, recipe=[Values(), ScriptedParaphrase(judge="")], copies=1, originals=False)
    assert sum(copy.origin.methods == ("values", "paraphrase") for copy in made) >= 10
    assert check(made).faults == []


def test_a_tokenised_corpus_stays_tokenised(models):
    source = dialogue("yes , i do n't mind . Thanks , [Oslo](city) is fine .")
    [copy], _ = run([source], Paraphrase(judge=""))
    assert models["tuner007/pegasus_paraphrase"].seen == ["Yes, i don't mind.", "Thanks, Boston is fine."]
    assert texts(copy) == ("yeah , i do n't mind . Thank you , Oslo is fine .",)


def test_text_without_stops_gains_none():
    passage, shield = shielded("ok thanks")
    assert passage.spell(shield.restore("Ok, thank you!")) == "ok thank you"


@pytest.mark.parametrize(
    ("text", "output", "written"),
    [
        ("Subtitles, please.", "Subtitles :", "Subtitles."),
        ("Can you book it?", "Can you reserve it.", "Can you reserve it?"),
        ("Can you book it?", "I want you to book it.", "I want you to book it."),
    ],
)
def test_a_rewrite_ends_with_a_fitting_stop(text, output, written):
    passage, shield = shielded(text)
    assert passage.spell(shield.restore(output)) == written


def test_a_model_sees_straight_apostrophes():
    assert shielded("Isn’t it open?")[1].text == "Isn't it open?"


def test_each_distinct_sentence_is_translated_once(models):
    run([trip("a", "Oslo"), trip("b", "Paris"), trip("c", "Rome")], BackTranslate(judge="", pivots=("de", "ru")), 3)
    names = [f"Helsinki-NLP/opus-mt-{pair}" for pair in ("en-de", "de-en", "en-ru", "ru-en")]
    assert {name: len(model.seen) for name, model in models.items()} == dict.fromkeys(names, 2)


def test_one_instructed_model_serves_all_directions(models):
    made, _ = run([dialogue("Thanks.")], BackTranslate(judge="", model="t5", pivots=("de", "Welsh")))
    assert texts(made[0]) == ("Thank you.",)
    trips = ("English to German", "German to English", "English to Welsh", "Welsh to English")
    assert models["t5"].seen == [f"Translate {way}: Thanks." for way in trips]


def test_a_pivot_may_name_its_models(models):
    assert run([trip()], BackTranslate(judge="", pivots=(Pivot("out", "in"),)))[0]
    assert list(models) == ["out", "in"]


def test_a_one_way_model_is_refused(models):
    with pytest.raises(ReparleyError, match="one way only"):
        run([trip()], BackTranslate(judge="", model="opus-mt-en-de"))


@pytest.mark.parametrize(
    ("settings", "seen"),
    [({"model": "t5"}, "Paraphrase: Hi."), ({"model": "t5", "prompt": "say: "}, "say: Hi."), ({}, "Hi.")],
)
def test_paraphrase_prompts_the_models_that_need_it(models, settings, seen):
    run([dialogue("Hi.")], Paraphrase(judge="", **settings))
    assert [model.seen for model in models.values()] == [[seen]]


@pytest.mark.parametrize(
    ("marked", "seen", "returned", "restored"),
    [
        ("Book [Kymmoy](hotel_name).", "Book Belmont.", "Reserve Belmont.", "Reserve Kymmoy."),
        ("At [half past 11](time).", "At 11:45.", "For 11.45 a.m.", "For half past 11."),
        ("Go on the [9th](date).", "Go on April 12.", "Leave on 12 April.", "Leave on the 9th."),
        ("Go [next Friday](date).", "Go tomorrow.", "Tomorrow, go.", "next Friday, go."),
        ("[two](seats) seats, 3 bags", "4 seats, 6 bags", "6 bags, four seats.", "3 bags, two seats"),
        ("[Oslo](from_city) to [Boston](to_city)", "Denver to Boston", "Boston from Denver", "Boston from Oslo"),
        ("Some [Thai](cuisine) food.", "Some Thai food.", "I want thai.", "I want Thai."),
    ],
)
def test_values_are_shielded_and_restored(marked, seen, returned, restored):
    passage, shield = shielded(marked)
    assert shield.text == seen
    assert passage.spell(shield.restore(returned)) == restored


def test_a_value_is_not_found_inside_another():
    passage, _ = shielded("From [York](origin) to [New York](city) for [2](seats).")
    carried = [p for p in restore(passage, "To New York from York at 2:30 for 2.") if not isinstance(p, str)]
    assert carried == [(13, 21), (5, 9), (26, 27)]


@given(
    st.lists(st.sampled_from(["Hi.", "[St. Ives](city)?", "Dr. No", "ok!", "\n", " ", "7 p.m.", "🙂"]), max_size=8)
)
def test_sentences_hold_all_the_words_and_whole_values(pieces):
    whole = Passage.whole(Source(dialogue(user(" ".join(pieces))), {}), 0)
    sentences = list(whole.sentences())
    assert " ".join(one.text for one in sentences).split() == whole.text.split()
    assert all(whole.text.startswith(one.text, one.start) for one in sentences)
    values = [one.text[a.start : a.end] for one in sentences for a in one.anchors]
    assert values == [whole.text[a.start : a.end] for a in whole.anchors]


def test_the_good_change_in_a_rewrite_that_strays_is_kept(models, monkeypatch):
    monkeypatch.setattr(Scripted, "generate", lambda *_: [["I would like a train that leaves at 11:45."]])
    [copy], rejected = run([dialogue("I need a train that arrives by [9 pm](time).")], Paraphrase(judge=""))
    assert texts(copy) == ("I would like a train that arrives by 9 pm.",)
    assert rejected["role changed"] == 2  # the whole rewrite, and its bad change alone
