import pytest

from benchmarks.correctness.guard import accepted, read_pairs
from builders import dialogue, system, user
from reparley.dialogue.source import Source
from reparley.guard.evidence import Latitude
from reparley.guard.meaning import MeaningGuard
from reparley.guard.passage import Passage
from reparley.methods.rewriting.shielding import restore


def verdict(turn, text, **settings):
    passage = Passage.whole(Source(dialogue(system("Try [Old Mill](hotel_name)."), turn), {}), 1)
    guard = MeaningGuard(frozenset({"italian"}), **{"judge": ""} | settings)
    return guard.reject([(passage, restore(passage, text))])[0]


@pytest.mark.parametrize("latitude", [Latitude.FREE, Latitude.STRICT])
@pytest.mark.parametrize(
    ("turn", "text", "reason"),
    [
        ("I need a cab to [Oslo](city).", "I would like a taxi to Oslo.", None),
        ("From [Oslo](origin) to [Rome](city).", "To Rome from Oslo.", None),
        ("No, I do n't want it.", "No, I do not need it.", None),
        ("Yes, book it for [2](seats) people.", "Sure, reserve it for 2 guests.", None),
        ("Can you find a film?", "I'd like to search for a movie.", None),
        ("Go to [Oslo](city).", "Go to Olso.", "value lost"),
        ("Go to [Oslo](city).", "Go to Oslo, to Oslo.", "value repeated"),
        ("It is hi@example.com", "It is hello@example.com", "value lost"),
        ("Find a table.", "Find an Italian table.", "new value"),
        ("Book it.", "Book Old Mill.", "new value"),
        ("Book a table.", "Book a table for two.", "new number"),
        ("Book a table.", "Book one table.", "new number"),
        ("Find another.", "Find it.", "number changed"),
        ("I want it.", "I don't want it.", "new negation"),
        ("I need parking, not wifi.", "I need wifi, not parking.", "negation changed"),
        ("No, thanks.", "Thanks.", "negation lost"),
        ("Yes, thanks.", "Thanks.", "answer changed"),
        ("Go in the morning.", "Go in the evening.", "time changed"),
        ("From [Oslo](origin) to [Rome](city).", "From Rome to Oslo.", "role changed"),
        ("Arrive by [5 pm](time).", "Arrive at 5 pm.", "role changed"),
        ("Leave at [5 pm](start), arrive at [7 pm](end).", "Leave at 7 pm, arrive at 5 pm.", "role changed"),
        ("Check in [May 5](a), check out [May 7](b).", "Check out May 5, check in May 7.", "role changed"),
        ("[2](seats) people, [3](stay) nights.", "3 people, 2 nights.", "role changed"),
        ("Is there parking?", "There is parking.", "question changed"),
        ("When is it?", "Where is it?", "question changed"),
        ("I need the address.", "I need the postcode.", "request changed"),
        (user("Something fancy.", price="high"), "Something lavish.", "evidence lost"),
        (user("It is for me.", seats="1"), "It is for them.", "evidence lost"),
        (user("Me and my son.", seats="2"), "Me and my sons.", "evidence lost"),
    ],
)
def test_the_checks_on_words(turn, text, reason, latitude):
    assert verdict(turn, text, latitude=latitude) == reason


@pytest.mark.parametrize(
    ("turn", "text", "reason"),
    [
        ("I want good views.", "I want good political views.", "word added"),
        ("I need a train.", "I need a bus.", "word added"),
        ("What is the travel time?", "What is the time?", "word added"),
        ("I am glad for you help.", "I am glad to help you.", "speakers swapped"),
        ("I need a quiet room.", "I need a room.", "word lost"),
        ("I have a room.", "I had a room.", "word added"),
        ("Can you help me?", "I would like to help you.", "speakers swapped"),
        ("Can you reset it?", "Can I reset it?", "speakers swapped"),
        ("You are a bot.", "They are a bot.", "speakers swapped"),
        ("Yes.", "Yes, yes.", "word added"),
        ("I don't have a preference.", "I am not a preference.", "garbled"),
        ("Go on [May 5](date).", "Go at May 5.", "role changed"),
    ],
)
def test_strictness_stops_drift_in_other_words(turn, text, reason):
    assert (verdict(turn, text), verdict(turn, text, latitude=Latitude.STRICT)) == (None, reason)


@pytest.mark.parametrize(
    ("turn", "text"),
    [
        ("I need a cab to [Oslo](city), please.", "I would like a taxi to Oslo."),
        ("I'm also looking for a movie.", "I want to find a film."),
        ("From [Oslo](origin) to [Rome](city).", "To Rome from Oslo."),
        ("Could you book it for [2](seats) people?", "Can you reserve it for 2 guests?"),
        ("Sounds great, thanks a lot!", "That is perfect, thank you."),
        ("Nope, that will be all.", "No, that's everything."),
        ("I'll be leaving on [May 5](date).", "I will leave on May 5."),
    ],
)
def test_a_close_rewrite_may_differ_in_harmless_ways(turn, text):
    assert verdict(turn, text, latitude=Latitude.CLOSE) is None


@pytest.mark.parametrize(
    ("turn", "text"),
    [
        ("human please", "humane !"),
        ("Not really", "No, really"),
        ("real human", "real humans"),
        ("open an incident", "opening an incident"),
        ("you are a bot right", "you are a right bot"),
        ("are you clever?", "do you have a clever?"),
        ("Book it for [2](seats) people.", "Book 2 people."),
        ("I leave from [Oslo](origin).", "I leave for Oslo."),
        ("Do they have wine?", "Can they have wine?"),
        ("Come back.", "Come back, please."),
        ("Sounds good to me.", "This is good to me."),
    ],
)
def test_a_close_rewrite_keeps_small_words_endings_and_order(turn, text):
    assert verdict(turn, text, latitude=Latitude.CLOSE)


def test_the_judge_stops_what_the_words_let_through():
    pytest.importorskip("ctranslate2")
    from reparley.guard.meaning import JUDGE

    assert verdict("What flights are there?", "What drinks are there?", judge=JUDGE) == "meaning added"
    assert verdict("I want a quiet room with a view.", "I want a room.", judge=JUDGE) == "meaning lost"
    assert verdict("Thanks.", "Thank you very much.", judge=JUDGE) is None
    assert verdict("I need a physician.", "I want a doctor.", judge=JUDGE) is None


def test_the_strict_checks_keep_their_precision_and_recall():
    pairs, value_words = read_pairs("tuning")
    passed = accepted(MeaningGuard(value_words, judge="", latitude=Latitude.STRICT), pairs)
    right = sum(pair.kept for pair in passed)
    assert right >= 0.93 * len(passed)
    assert right >= 0.45 * sum(pair.kept for pair in pairs)
