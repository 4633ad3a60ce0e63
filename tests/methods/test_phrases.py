import re
from functools import cache
from itertools import islice
from random import Random

import pytest
from msgspec.structs import replace

from builders import DOMAIN, dialogue, spanned, system, user
from reparley import Act, Corpus, Dialogue, InputError, Span, State, Turn, augment, check, read
from reparley.demo.corpus import demo_corpus
from reparley.methods.phrases import Phrases
from reparley.methods.phrases.bank import SYNONYMS, built_in, load_bank
from reparley.methods.values import Values


def acting(turn, *names):
    """The turn with these acts too, in a corpus that labels every act."""
    return replace(turn, acts=(*turn.acts, *[Act(name, DOMAIN, canonical=()) for name in names]))


def system_act(name, marked, slot=None):
    turn = system(marked)
    acts = (Act(name, DOMAIN, slot, canonical=()),) if slot else tuple(replace(a, name=name) for a in turn.acts)
    return replace(turn, acts=acts)


def loose(text, **fields):
    return Dialogue("d", (Turn("user", text, **fields),))


def last_turns(source, *methods, copies=60):
    made = augment(source, recipe=list(methods or [Phrases()]), copies=copies, originals=False)
    return [copy.turns[-1] for copy in made]


def sayings(source, *methods):
    """The new ways in which the last turn is said."""
    return {turn.text for turn in last_turns(source, *methods)} - {source.turns[-1].text}


@cache
def phrasings(section):
    rng = Random(0)
    return {built_in().say(section, rng).lower() for _ in range(20_000)}


def offer_taken():
    taking = replace(
        acting(user("That is the ticket!"), "select"), states=(State(DOMAIN, {"name": ("Old Mill",)}),)
    )
    return dialogue(system_act("offer", "How about [Old Mill](name)?"), taking)


def test_an_offer_is_accepted_in_many_ways_none_of_which_books_or_thanks():
    said = sayings(offer_taken())
    assert len(said) >= 40
    assert all(text.lower() in phrasings("accept") for text in said)
    assert not any(re.search("book|reserve|thank", text, re.IGNORECASE) for text in said)


@pytest.mark.parametrize(
    ("heard", "act", "section"),
    [
        ("confirm", "affirm", "affirm"),
        ("offer", "affirm", "agree"),
        ("offer", "negate", "decline"),
        ("req_more", "negate", "nothing else"),
        ("offer_intent", "negate_intent", "not now"),
        ("offer_intent", "affirm_intent", "go ahead"),
    ],
)
def test_an_answer_fits_what_the_system_said(heard, act, section):
    said = sayings(
        dialogue(acting(system("Well?"), heard), acting(user("Hm no no." if "negate" in act else "Mhm."), act))
    )
    assert len(said) >= 3
    assert all(text.lower() in phrasings(section) for text in said)


def test_values_keep_their_roles_and_spans():
    source = dialogue(
        system_act("request", "Where?", "to_city"), "From [Oslo](from_city) to [Paris](to_city), I should think."
    )
    turns = last_turns(source)
    assert len(turns) == 60
    for turn in turns:
        assert spanned(turn) == ["Oslo", "Paris"]
        assert re.search(r"([Ff]rom|(point|departure) (is|will be)) Oslo", turn.text)
        assert re.search(
            r"([Tt]o|for|destination (is|will be)|reach|in|visit) Paris|Paris is (where|my dest)", turn.text
        )


def test_a_limit_on_a_time_stays_a_limit():
    said = sayings(dialogue(system("When?"), "I want to leave after [5 pm](departure_time)."))
    assert len(said) > 10
    assert all("after 5 pm" in text and re.search("leav|depart|set|head|going", text.lower()) for text in said)


def test_counts_agree_with_their_nouns():
    for count, noun in (("1", "ticket"), ("3", "tickets")):
        said = sayings(dialogue(system("How many?"), user(f"{count} will be plenty.", number_of_tickets=count)))
        assert len(said) > 5
        assert all(re.search(rf"{count} {noun}\b", text) for text in said)


def test_new_values_fit_the_new_words():
    made = augment(demo_corpus(), recipe=[Values(), Phrases()], copies=3, originals=False)
    before = " ".join(turn.text for source in demo_corpus() for turn in source.turns)
    clumsy = re.compile(r"\b(?:on (?:today|tomorrow)|the the|1 (?:people|tickets|nights))\b")
    assert {slip for copy in made for turn in copy.turns for slip in clumsy.findall(turn.text)} <= {
        *clumsy.findall(before)
    }
    assert made.summary.changed_turns > 0.8 * made.summary.user_turns


@pytest.mark.parametrize(
    ("turn", "evidence"),
    [
        (user("I want something in [Oslo](city), nothing fancy.", price="cheap"), "nothing fancy"),
        (user("I want anywhere but not [Oslo](city)."), "not Oslo"),
        (user("I want at least [4](stars) stars."), "at least 4"),
        (Turn("user", "Thanks. I need a room for just me."), "just me"),
        (Turn("user", "No, that's fine. I need a taxi."), "that's fine"),
        (Turn("user", "That's all I need to know about the area, thanks."), "to know about the area"),
    ],
)
def test_words_that_may_carry_a_label_stay(turn, evidence):
    said = sayings(dialogue(system("Yes?"), turn))
    assert said
    assert all(evidence.lower() in text.lower() for text in said)


def test_loose_acts_do_not_license_a_whole_new_turn():
    turn = Turn("user", "Thank you. My husband will sort out the rest.", acts=(Act("thank"),))
    said = sayings(Dialogue("d", (turn,)))
    assert said
    assert all(text.endswith(" My husband will sort out the rest.") for text in said)


def test_an_utterance_with_only_an_intent_gains_no_other():
    said = sayings(loose("I need a new card.", intent="order_card")) | sayings(loose("Why was I charged twice?"))
    assert len(said) > 15
    assert not any(re.search(r"\b(hi|hello|hey|thanks?|yes|no|ok|okay|sorry)\b", text.lower()) for text in said)


def test_a_clause_after_the_request_keeps_the_mood():
    said = sayings(loose("I need a train, but my wife hates the early ones."))
    assert said
    assert all(text.endswith("a train, but my wife hates the early ones.") for text in said)
    assert not any(re.search(r"\b(can|could) I\b", text, re.IGNORECASE) for text in said)


@pytest.mark.parametrize(
    "text", ['Translate "I need a doctor. Thanks." please', "Can you fix this?\nx = 1", "", "?!"]
)
def test_quotations_and_code_are_left_alone(text):
    assert sayings(loose(text)) == set()


def test_it_follows_the_conventions_of_the_text():
    tokenised = sayings(loose("Thanks , I 'd like a taxi ."))
    assert len(tokenised) > 20
    assert not any(re.search(r"\S[.,?!]|[a-z]'[a-su-z]|  ", text) for text in tokenised)
    plain = last_turns(loose("play some jazz", spans=(Span(10, 14, "genre"),), intent="play"))
    assert len(plain) > 10
    assert all(re.fullmatch("[a-z' ]+", turn.text) and spanned(turn) == ["jazz"] for turn in plain)


def test_a_word_that_is_a_value_of_the_corpus_is_never_brought_in():
    corpus = Corpus.of([offer_taken(), dialogue("Play [Ideal](song).", id="song")])
    made = augment(corpus, recipe=[Phrases()], copies=100, originals=False)
    said = [copy.turns[-1].text.lower() for copy in made if copy.origin.source == "d"]
    assert len(said) > 50
    assert not any("ideal" in text for text in said)


def test_the_built_in_bank_meets_the_rules_for_a_users(tmp_path):
    sections = built_in().sections
    (file := tmp_path / "all.txt").write_text("".join(f"[{s}]\n" + "\n".join(sections[s]) + "\n" for s in sections))
    assert load_bank(str(file)).sections == {name: lines * 2 for name, lines in sections.items()}


def test_a_users_file_adds_phrasings(tmp_path):
    (file := tmp_path / "mine.txt").write_text(
        "[accept]\n" + "(Aye|Och), grand\n" * 30 + f"[{SYNONYMS}]\ncab | taxi"
    )
    assert {"Aye, grand.", "Och, grand."} < sayings(offer_taken(), Phrases(bank=str(file)))
    assert any("taxi" in text for text in sayings(loose("I need a cab."), Phrases(bank=str(file))))
    assert "Aye, grand." not in sayings(offer_taken())


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"Grand.", "line 1: a phrasing must come under a section"),
        (b"[acept]\nGrand.", "line 2: unknown section 'acept'; did you mean 'accept'"),
        (b"[accept]\n(Aye|Och grand.", "line 2: a bracket is not matched"),
        (b"[accept]\nI like {}.", r"has nothing to put in \{\}"),
        (b"[need]\n\nGimme.", r"line 3: .* needs \{\} once"),
        (b"[need]\nGimme ({}|it).", "outside any choice"),
        (b"[accept]\nBook 2.", "may not hold a number"),
        (b"[synonyms]\ncab", "two or more plain phrases"),
        (b"[synonyms]\nfrom {} | out of", "all or none"),
        (b"\xff\xfe", "not a text file in UTF-8"),
        (None, "no such file"),
    ],
)
def test_a_mistake_in_a_users_file_is_named(tmp_path, content, complaint):
    file = tmp_path / "mine.txt"
    if content:
        file.write_bytes(content)
    with pytest.raises(InputError, match=complaint):
        sayings(offer_taken(), Phrases(bank=str(file)))


@pytest.mark.parametrize("path", ["sgd/train/dialogues_050.json", "multiwoz/MultiWOZ_2.1/test.json"])
def test_it_changes_most_real_turns_and_adds_no_fault(corpora, path):
    corpus = read(corpora / path)
    sources = Corpus.of(islice(corpus, 100), corpus.schema)
    made = augment(sources, only="phrases", copies=1, originals=False)
    assert len(check(made).faults) <= len(check(sources).faults)
    assert made.summary.changed_turns > 0.7 * made.summary.user_turns


def test_a_domain_that_only_the_user_names_is_still_named():
    def to(place, text):
        start, acts = text.index(place), (Act("inform", "train", "destination", (place,)),)
        span = Span(start, start + len(place), "destination", "train")
        return Turn("user", text, (span,), acts, states=(State("train", {"destination": (place,)}),))

    said = sayings(
        Dialogue("d", (to("Ely", "A taxi to Ely"), system("When?"), to("York", "I need a train to York.")))
    )
    assert said
    assert all("train" in text for text in said)


def test_an_answer_keeps_its_direction():
    source = dialogue("A trip", system_act("request", "What city, then?", "origin"), "From [Oslo](origin)")
    said = sayings(source)
    assert said
    assert not [text for text in said if not re.search(r"from|out of|start|depart|leav|origin|begin", text, re.I)]


def test_the_words_that_end_a_dialogue_are_not_lost_among_thanks():
    leaving = acting(
        user("That is everything I need. Thanks for your help, you were a star."), "thank_you", "goodbye"
    )
    said = sayings(dialogue("A trip", system("It is $120."), leaving))
    endings = [text.rstrip(".!") for text in phrasings("done") | phrasings("goodbye")] + [
        "that is everything i need"
    ]
    assert said
    assert [text for text in said if not any(ending in text.lower() for ending in endings)] == []
