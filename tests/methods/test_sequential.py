from builders import DOMAIN, dialogue, spanned, system, texts, user
from reparley import Corpus, augment, check
from reparley.dialogue.model import Act, State, Turn
from reparley.methods.sequential import Sequential


def asks(text, slot, speaker="system"):
    states = (State(DOMAIN, intent="Find", requested=(slot,)),) if speaker == "user" else ()
    return Turn(speaker, text, acts=(Act("request", DOMAIN, slot, (), ()),), states=states)


def joined(source, **settings):
    return list(augment([source], recipe=[Sequential(**settings)], copies=8, originals=False))


def journey(answer="I am going to [Bergen](to_city)"):
    return dialogue(
        "I need a coach from [Oslo](from_city)",
        asks("Where to?", "to_city"),
        answer,
        asks("When?", "time"),
        "Make it [5 pm](time).",
        Turn("system", "It is booked."),
    )


def test_the_joined_turn_has_the_last_state_and_every_label():
    source = journey()
    made = joined(source)
    whole = next(copy for copy in made if len(copy.turns) == 2)
    assert texts(whole) == ("I need a coach from Oslo. I am going to Bergen. Make it 5 pm.", "It is booked.")
    assert whole.turns[0].states == source.turns[4].states
    assert spanned(whole.turns[0]) == ["Oslo", "Bergen", "5 pm"]
    assert [act.slot for act in whole.turns[0].acts] == ["from_city", "to_city", "time"]
    assert check(Corpus.of(made)).faults == []


def test_the_window_bounds_how_many_turns_are_joined():
    assert {len(copy.turns) for copy in joined(journey(), window=2)} == {4}


def test_an_answer_that_needs_its_question_keeps_it():
    for answer in ("[Bergen](to_city)", "Yes, to [Bergen](to_city)", user("Anywhere", to_city="dontcare")):
        made = joined(journey(answer))
        assert made
        assert all("Where to?" in texts(copy) for copy in made)


def test_a_correction_is_not_joined_to_what_it_corrects():
    source = dialogue("A coach at [5 pm](time)", asks("When?", "time"), "Make it [6 pm](time)", system("Done."))
    assert joined(source) == []


def test_an_offer_stays_in_front_of_its_acceptance():
    source = dialogue("A room", system("Try [Old Mill](hotel_name)?"), "Book [Old Mill](hotel_name)", system("Ok"))
    assert joined(source) == []


def test_requests_are_joined_and_so_are_their_answers():
    source = dialogue(
        asks("What is the address?", "address", "user"),
        system("It is at [4 Quay Street](address)."),
        asks("Give me the fare.", "fare", "user"),
        system("The fare is [$12](fare)."),
    )
    (copy,) = joined(source)
    assert texts(copy) == ("What is the address? Give me the fare.", "It is at 4 Quay Street. The fare is $12.")
    assert copy.turns[0].states[0].requested == ("address", "fare")
    assert spanned(copy.turns[1]) == ["4 Quay Street", "$12"]
