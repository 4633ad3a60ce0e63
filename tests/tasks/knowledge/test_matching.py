import pytest
from hypothesis import given
from hypothesis import strategies as st

from reparley import read
from reparley.dialogue.knowledge import instances
from reparley.dialogue.model import Subject, Turn
from reparley.tasks.knowledge.matching import Matcher
from reparley.tasks.knowledge.paper_matching import PaperMatcher

HOTELS = ["Alderwick Guest House", "The Ferry Hotel", "Morley Bed and Breakfast"]
RESTAURANTS = ["Kymmoy", "Wish Restaurant", "Taco Barn Eastfield", "Taco Barn Old Quay", "Saffron Palace"]
NAMES = HOTELS + RESTAURANTS
SUBJECTS = [Subject("hotel" if name in HOTELS else "restaurant", name, name) for name in NAMES]
ALDERWICK, FERRY, MORLEY, KYMMOY, WISH, EASTFIELD, QUAY, SAFFRON = range(len(NAMES))
MATCHER, PAPER = Matcher(SUBJECTS), PaperMatcher(SUBJECTS)


def history(*texts):
    return [Turn("system" if (len(texts) - at) % 2 == 0 else "user", text) for at, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Is it quiet?"], []),
        (["Try Kymmoy.", "Is the Ferry Hotel quiet?"], [FERRY]),
        (["Kymmoy or Saffron Palace?", "Is it quiet?"], [KYMMOY, SAFFRON]),
        (["How about the alderwick?", "Is it quiet?"], [ALDERWICK]),
        (["Try morley bread and breakfast.", "Is it quiet?"], [MORLEY]),
        (["wish is a cheap place.", "Is it quiet?"], [WISH]),
        (["There are Kymmoy, wish, or Saffron Palace.", "Are they quiet?"], [KYMMOY, WISH, SAFFRON]),
        (["Try Kymmoy.", "I wish to know if it is quiet."], [KYMMOY]),
        (["Taco Barn is cheap. It is at 4 Mill Lane, Old Quay.", "Is it quiet?"], [QUAY]),
        (["Try Taco Barn Old Quay.", "Is Taco Barn quiet?"], [QUAY]),
        (["Book the Ferry Hotel.", "Done. For dinner, try Kymmoy.", "Is the hotel quiet?"], [FERRY]),
        (["Try the Ferry Hotel.", "Is the restaurant good?"], [FERRY]),
        (["The Ferry Hotel is not available, but I booked Alderwick Guest House.", "Is it quiet?"], [ALDERWICK]),
        (["Is Kymmoy cheap?", "No, but Saffron Palace is.", "Is either quiet?"], [KYMMOY, SAFFRON]),
        (["Is Kymmoy cheap?", "No, but Saffron Palace is.", "Is it quiet?"], [SAFFRON]),
        (["Book the Ferry Hotel.", "Done. Try Kymmoy.", "Is it good for both of us?"], [KYMMOY]),
    ],
)
def test_the_subjects_that_a_question_is_about(texts, expected):
    assert MATCHER.match(history(*texts)) == expected


def test_the_papers_rule_takes_the_latest_names_and_else_the_nearest():
    assert PAPER.match(history("Kymmoy?", "The Ferry Hotel or saffron palace.", "Is it quiet?")) == [FERRY, SAFFRON]
    assert PAPER.match(history("Kymmoy?", "Or Alderwick Guest Hous.", "Is it quiet?")) == [ALDERWICK]
    assert PAPER.match(history("Kymmoy?", "Or the Alderwick.", "Is it quiet?")) == [KYMMOY]
    assert PAPER.match(history("Try Kimmoy.", "Is it quiet?")) == [KYMMOY]


@given(st.lists(st.sampled_from(range(len(NAMES))), min_size=1, unique=True), st.text(), st.booleans())
def test_whole_names_are_found_whatever_came_before(offered, earlier, shouted):
    offer = f"There are {', '.join(NAMES[one] for one in offered)}."
    turns = history(earlier, offer.upper() if shouted else offer.lower(), "Is it quiet?")
    assert MATCHER.match(turns) == offered


@given(st.text(), st.text())
def test_any_name_and_text_are_taken(name, text):
    for kind in (Matcher, PaperMatcher):
        assert kind([Subject("hotel", "0", name)]).match(history(f"{text} {name}")) in ([], [0])


def test_it_finds_the_cited_entities_of_the_real_validation_set(corpora):
    corpus = read(corpora / "dstc11" / "val")
    matcher, keys = Matcher(corpus.knowledge), [(subject.domain, subject.id) for subject in corpus.knowledge]
    exact = [
        {keys[one] for one in matcher.match(turns)} == {(cited.domain, cited.entity) for cited in answer.citations}
        for dialogue in corpus
        for turns, answer in instances(dialogue)
        if answer
    ]
    assert sum(exact) / len(exact) > 0.975
