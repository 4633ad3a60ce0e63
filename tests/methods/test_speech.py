import re
from itertools import islice

import pytest
from msgspec.structs import replace

from builders import DOMAIN, dialogue, spanned, system, texts, user
from reparley import Act, Corpus, Dialogue, Span, State, Turn, augment, check, read, write
from reparley.dialogue.corpus import Service, Slot
from reparley.methods.speech import Speech
from reparley.methods.values import Values

OFF = {"hesitations": 0, "restarts": 0, "corrections": 0, "homophones": 0}
AS_WRITTEN = {"numbers": False, "lowercase": False, "unpunctuated": False}
TRANSCRIPT = Speech(**OFF)


def only(**settings):
    return Speech(**OFF | AS_WRITTEN | settings)


def copies(source, method, count=1):
    made = list(augment(source, recipe=[method], copies=count, originals=False))
    assert check(made).faults == []
    return made


def said(text, method, count=1):
    return {copy.turns[0].text for copy in copies(dialogue(text), method, count)}


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("At [7:30 PM](time), please.", "at seven thirty p m please"),
        ("By [19:05](time) or [09:00](other).", "by seven oh five p m or nine a m"),
        ("Around [11:00](time).", "around eleven o'clock"),
        ("[Half past 11 in the morning](time)!", "half past eleven in the morning"),
        ("On [March 22nd](date).", "on march twenty second"),
        ("Send [$1,200](amount) to [Ann](name).", "send one thousand two hundred dollars to ann"),
        ("A 4-star, one-way trip for 2.", "a four star one way trip for two"),
        ("I 'm going , by [8:15](time) .", "i 'm going by eight fifteen"),
        ("To [12 Elm Street](address), on TR4456.", "to 12 elm street on tr4456"),
        ("Mail ann@example.org, rated 4.5.", "mail ann@example.org rated 4.5"),
        ("No, I want it.", "no i want it"),
        ("No, parking is a must.", "no, parking is a must"),
        ("I would rather not. Book the other.", "i would rather not. book the other"),
        ("It has a pool? Is it warm?", "it has a pool? is it warm"),
        ("At 7, 15 people.", "at seven, fifteen people."),
    ],
)
def test_a_transcript(written, spoken):
    assert said(written, TRANSCRIPT) == {spoken}


def test_spoken_forms_follow_and_canonical_values_stay():
    source = dialogue("To [Oslo](city) at [7:30 pm](time).", system("To [Oslo](city)?"), "Yes.")
    first, reply, last = copies(source, TRANSCRIPT)[0].turns
    assert spanned(first) == ["oslo", "seven thirty p m"]
    assert [(act.values, act.canonical) for act in first.acts] == [
        (("oslo",), ("Oslo",)),
        (("seven thirty p m",), ("7:30 pm",)),
    ]
    assert reply == source.turns[1]
    assert first.states[0].values == {"city": ("oslo",), "time": ("seven thirty p m",)}
    assert last.states[0].values == {"city": ("oslo", "Oslo"), "time": ("seven thirty p m",)}


@pytest.mark.parametrize(
    ("slot", "held"),
    [(None, ("19:30",)), (Slot(), ("19:30", "seven thirty p m"))],
)
def test_a_state_that_holds_the_ontologys_value_keeps_it_first(slot, held):
    turn = Turn(
        "user",
        "At 19:30.",
        (Span(3, 8, "time", DOMAIN, "19:30"),),
        (Act("inform", DOMAIN, "time", ("19:30",)),),
        (State(DOMAIN, {"time": ("19:30",)}),),
    )
    corpus = Corpus.of([Dialogue("d", (turn,))], {DOMAIN: Service(slots={"time": slot})} if slot else {})
    (new,) = copies(corpus, TRANSCRIPT)[0].turns
    assert (new.spans[0].value, new.acts[0].values) == ("seven thirty p m", ("seven thirty p m",))
    assert new.states[0].values == {"time": held}


def test_a_form_that_the_state_could_not_follow_is_not_spoken():
    turn = user("On [March 9th](date)!")
    turn = replace(turn, spans=(replace(turn.spans[0], value="March 9th"),))
    assert said(turn, TRANSCRIPT) == {"on march 9th"}


def test_hesitations_split_no_value_and_no_negation():
    made = said("I do not want the [Inn of the Sun](name)", only(hesitations=1), 12)
    assert len(made) > 3
    assert all(re.search(r"\b(um|uh|erm?|hmm)\b", text, re.I) for text in made)
    assert all("not want" in text and "Inn of the Sun" in text for text in made)


def test_a_restart_repeats_the_first_words_but_never_a_negation():
    made = said("I do not care", only(restarts=1), 12)
    assert len(made) > 2
    assert all(re.fullmatch(r"I( do)?(,|\.\.\.|, uh,) I do not care", text) for text in made)


def test_a_correction_ends_on_the_labelled_value():
    made = copies(dialogue("Leave on [Monday](day)"), only(corrections=1), 6)
    assert len(made) == 6
    for (turn,) in (copy.turns for copy in made):
        assert re.fullmatch(r"Leave on (Sunday|Tuesday), .*(mean|that,?) Monday", turn.text)
        assert (turn.spans[0].end, turn.states[0].values) == (len(turn.text), {"day": ("Monday",)})


@pytest.mark.parametrize("turn", [user("Not on [Monday](day)"), user("Just 1 seat", seats="1")])
def test_no_correction_where_it_would_misread(turn):
    assert copies(dialogue(turn), only(corrections=1)) == []


def test_homophones_leave_values_and_numbers_alone():
    assert said("A table for two would suit [Sea Here](name)", only(homophones=1), 4) == {
        "A table for two wood suit Sea Here"
    }


def test_a_turn_with_a_faulty_label_is_left_alone():
    faulty = replace(user("To [Oslo](city)."), spans=(Span(0, 2, "city", DOMAIN),))
    (copy,) = augment(dialogue(faulty, "Thanks!"), recipe=[TRANSCRIPT], copies=1, originals=False)
    assert texts(copy) == ("To Oslo.", "thanks")


@pytest.mark.parametrize("path", ["sgd/train", "multiwoz/MultiWOZ_2.1/test.json", "multiwoz/MultiWOZ_2.2/train"])
def test_real_corpora_gain_no_fault_once_written(corpora, tmp_path, path):
    corpus = read(corpora / path)
    sources = [each for each in islice(corpus, 60) if not check(Corpus.of([each], corpus.schema)).faults]
    made = augment(Corpus.of(sources, corpus.schema), recipe=[Values(), Speech()], copies=1, originals=False)
    write(made, tmp_path / "out", to=corpus.format)
    assert check(tmp_path / "out").faults == []
    assert made.summary.methods["speech"] > 10
    assert made.summary.changed_turns > 0.5 * made.summary.user_turns
