import re
from itertools import islice

import pytest
from msgspec.structs import replace

from builders import DOMAIN, dialogue, spanned, system, texts, user
from reparley import Act, Corpus, Turn, augment, check, read, write
from reparley.dialogue.states import latest_states

DONE = system("I have found a coach.")


def asks(text, *slots):
    return Turn("system", text, acts=tuple(Act("request", DOMAIN, slot, canonical=()) for slot in slots))


def stepwise(question=None, answer="[Paris](to_city), please.", **fields):
    question = question or asks("Where are you going?", "to_city")
    return dialogue("I need a coach from [Oslo](from_city).", question, answer, DONE, **{"id": "steps"} | fields)


def at_once(text="Can you find a coach from [Rome](from_city) to [Milan](to_city)?"):
    return dialogue(text, DONE, id="once")


def composed(source, *others):
    made = augment([source, *others], only="compose", copies=30, originals=False)
    return [copy for copy in made if copy.id.startswith(f"{source.id}~")]


def informed(turn):
    return {act.slot: act.values[0] for act in turn.acts}


def test_an_answer_joins_the_turn_before_its_question():
    joined = [copy for copy in composed(stepwise()) if len(copy.turns) == 2]
    assert "I need a coach from Oslo to Paris." in {copy.turns[0].text for copy in joined}
    assert len(joined) > 3
    for first, reply in (copy.turns for copy in joined):
        assert informed(first) == {"from_city": "Oslo", "to_city": "Paris"}
        assert spanned(first) == ["Oslo", "Paris"]
        assert first.states == stepwise().turns[2].states
        assert re.search(
            r"([Tt]o|for|destination (is|will be)|reach|in|visit) Paris|Paris is (where|my dest)", first.text
        )
        assert reply == DONE


def test_a_question_without_acts_goes_only_if_it_is_plain():
    plain, telling = Turn("system", "Where are you going?"), Turn("system", "We are closed. Where are you going?")
    assert {len(copy.turns) for copy in composed(stepwise(plain))} == {2}
    assert composed(stepwise(telling)) == []


@pytest.mark.parametrize(
    "source",
    [
        stepwise(replace(asks("Where to?", "to_city"), acts=system("It is [$9](fare).").acts)),
        stepwise(answer="Make that [Rome](from_city), to [Paris](to_city)."),
        stepwise(answer=user("Anywhere you like.", to_city="dontcare")),
        stepwise(answer=user("The usual place, as ever.", to_city="Paris")),
        dialogue("From [Oslo](from_city). That's all I need.", *stepwise().turns[1:], id="steps"),
    ],
    ids=["the system tells something", "a change of mind", "no preference", "only an answer", "all said"],
)
def test_an_exchange_that_is_needed_stays(source):
    assert all(len(copy.turns) >= 4 for copy in composed(source))


def test_an_answer_does_not_join_a_turn_that_declined_to_give_it():
    opening, question, *rest = stepwise().turns
    declining = Turn("user", "Nowhere in particular.", states=opening.states)
    source = replace(stepwise(), turns=(opening, question, declining, question, *rest))
    assert not any("particular. " in text for copy in composed(source) for text in texts(copy))


def test_a_value_waits_for_a_question_from_another_dialogue():
    parted = [copy for copy in composed(at_once(), stepwise()) if len(copy.turns) == 4]
    assert len(parted) > 5
    for copy in parted:
        first, question, answer, _ = copy.turns
        assert texts(copy)[:2] == ("Can you find a coach from Rome?", "Where are you going?")
        assert (informed(first), informed(answer)) == ({"from_city": "Rome"}, {"to_city": "Milan"})
        assert (spanned(first), spanned(answer)) == (["Rome"], ["Milan"])
        assert first.states[0].values == {"from_city": ("Rome",)}
        assert answer.states == at_once().turns[0].states
        assert [act.slot for act in question.acts] == ["to_city"]
        assert copy.origin.donors == ("steps",)


@pytest.mark.parametrize(
    "donor",
    [
        stepwise(held_out=True),
        stepwise(asks("Where are you going from Oslo?", "to_city")),
        stepwise(asks("Where else are you going?", "to_city")),
    ],
)
def test_a_question_that_is_held_out_or_tied_to_its_dialogue_is_not_borrowed(donor):
    assert all(len(copy.turns) == 2 for copy in composed(at_once(), donor))


def test_a_phrase_that_its_verb_needs_is_not_cut():
    source = at_once("My aunt says that I should go to [Milan](to_city).")
    assert composed(source, stepwise()) == []


def test_no_empty_clause_is_left_behind():
    donor = stepwise(asks("Which city?", "city"), "[Paris](city).")
    copies = composed(at_once("My aunt needs a coach. I'd prefer somewhere in [Milan](city)."), donor)
    assert not any("somewhere." in text for copy in copies for text in texts(copy))
    assert composed(at_once("I need a coach in [Milan](city)."), donor)[0].turns[0].text == "I need a coach."


def test_phrases_change_places():
    (copy,) = composed(at_once())
    assert copy.turns[0].text == "Can you find a coach to Milan from Rome?"
    assert spanned(copy.turns[0]) == ["Rome", "Milan"]


def test_a_time_stays_behind_the_word_that_gives_its_role():
    assert composed(at_once("I need a coach leaving from [Rome](from_city) at [5 pm](departure_time).")) == []


@pytest.mark.parametrize("path", ["sgd/train/dialogues_050.json", "multiwoz/MultiWOZ_2.1/test.json"])
def test_real_dialogues_end_in_the_same_state_and_read_back(corpora, tmp_path, path):
    def final(dialogue):
        return {domain: state.values for domain, state in latest_states(dialogue.turns).items() if state.values}

    def labels(dialogue):
        return [
            (t.text, sorted(spanned(t)), sorted((a.name, a.slot, a.values) for a in t.acts)) for t in dialogue.turns
        ]

    corpus = read(corpora / path)
    sources = {source.id: source for source in islice(corpus, 100)}
    made = augment(Corpus.of(sources.values(), corpus.schema), only="compose", copies=1, originals=False)
    write(made, tmp_path / "out.json", corpus.format)
    back = list(read(tmp_path / "out.json"))
    assert len(back) >= 55
    assert [labels(copy) for copy in back] == [labels(copy) for copy in made]
    assert all(final(copy) == final(sources[copy.id.partition("~")[0]]) for copy in back)
    kept = Corpus.of([sources[copy.origin.source] for copy in made], corpus.schema)
    assert len(check(Corpus.of(back, corpus.schema)).faults) <= len(check(kept).faults)
