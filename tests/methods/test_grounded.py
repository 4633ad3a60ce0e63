"""Copies of dialogues that cite knowledge keep the aspect, and what the response says of it."""

import pytest

from knowledge_builders import cite, instance, save
from reparley import augment, read
from reparley.dialogue.source import Source
from reparley.dialogue.subjects import Directory
from reparley.guard.tone import reject_tone
from reparley.methods.drop import Drop
from reparley.methods.phrases import Phrases
from reparley.methods.synonyms import Synonyms
from rewriters import Scripted, ScriptedParaphrase

RESPONSE = "I think most guests found the views good, but one guest did not."
HISTORY = ("I need a room in the north.", "I think the Alderwick Guest House is free.")


@pytest.fixture
def asking(tmp_path):
    def corpus(question, response=RESPONSE):
        """The question with a response, and then as one that seeks no knowledge."""
        seeking = instance(*HISTORY, question, response, cites=[cite("hotel", 0, 0, 1)])
        return read(save(tmp_path, [seeking, instance("Hello.", "Try the Ferry Hotel.", question)]))

    return corpus


def copies(corpus, method, count=6):
    return list(augment(corpus, recipe=[method], copies=count, originals=False))


@pytest.mark.parametrize(
    ("question", "statement"),
    [
        ("Does the Alderwick Guest House have good views?", "the Alderwick Guest House has good views"),
        ("Does it provide cheap beer?", "it provides cheap beer"),
        ("Do the rooms offer a view?", "the rooms offer a view"),
        ("Is the water pressure strong?", "the water pressure is strong"),
        ("Are the beds at the inn soft?", "the beds at the inn are soft"),
        ("Is this a quiet place?", "this is a quiet place"),
        ("Can you see if the wifi is fast?", "the wifi is fast"),
        ("How clean are the bathrooms?", "how clean the bathrooms are"),
        ("How's the view", "how the view is"),
        ("Which one has the best views?", "which one has the best views"),
    ],
)
def test_a_question_takes_other_frames_whether_or_not_it_seeks_knowledge(asking, question, statement):
    made = copies(asking(question), Phrases(last=2))
    assert len(made) == 12
    for copy in made:
        assert copy.turns[2].text.rstrip("?.").endswith(f" {statement}")
        assert "see" not in copy.turns[2].text


@pytest.mark.parametrize(
    "question",
    [
        "Is the inn in a quiet area?",
        "Is the room that I booked big?",
        "Is the room quiet or is it loud?",
        "Does it serve cheap beer?",
        "Does it really have good views?",
        "Do you have good views?",
        "How is their service rated?",
    ],
)
def test_a_question_whose_subject_is_in_doubt_keeps_its_order(asking, question):
    made = copies(asking(question), Phrases(last=2))
    assert made
    assert all(copy.turns[2].text.endswith(question[1:]) for copy in made)


@pytest.mark.parametrize(
    "method", [Phrases(last=2), Drop(last=2), ScriptedParaphrase(judge="", last=2, system=True)]
)
def test_last_leaves_the_history_alone(asking, method):
    made = copies(asking("Could you tell me if the views are good?"), method)
    assert {tuple(turn.text for turn in copy.turns[:2]) for copy in made if copy.turns[-1].citations} == {HISTORY}


def test_a_model_sees_only_the_last_turns_and_each_text_once(asking):
    model = Scripted()

    class Counted(ScriptedParaphrase, frozen=True):
        def load(self, name):
            return model

    run = augment(asking("Could you say if it has views?"), recipe=[Counted(judge="", last=2)]).run
    for seed in (1, 2):
        assert [copy for part in run.parts(seed) for copy in part.dialogues if copy.origin]
    assert model.seen == ["Could you say if it has views?"]


@pytest.mark.parametrize("system", [False, True])
def test_a_response_is_reworded_on_request(asking, system):
    made = copies(asking("Could you tell me about the views?"), ScriptedParaphrase(judge="", system=system))
    responses = {copy.turns[-1].text for copy in made if copy.turns[-1].citations}
    assert responses == {RESPONSE.replace("I think", "I believe") if system else RESPONSE}


def test_synonyms_leave_the_aspect_in_the_response(asking):
    corpus = asking("Are the movies good?", "Guests liked the movie. Shall I make a reservation?")
    made = copies(corpus, Synonyms(system=True, last=2, rate=1))
    assert {copy.turns[-1].text for copy in made if copy.turns[-1].citations} == {
        "Guests liked the movie. Shall I make a booking?"
    }


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("most guests", "guests", "number changed"),
        ("one guest", "some guests", "number changed"),
        ("good", "excellent", "tone changed"),
        ("good", "nice", None),
    ],
)
def test_a_response_keeps_its_verdict(asking, old, new, reason):
    corpus = asking("Does it have views?")
    source = Source(next(iter(corpus)), {}, Directory(corpus.knowledge))
    assert reject_tone(source, 3, RESPONSE, RESPONSE.replace(old, new)) == reason


def test_a_copy_in_memory_carries_the_subjects_that_it_cites(asking):
    made = augment(asking("Does it have good views?"), recipe="speech", originals=False)
    seeking = [copy for part in made.run.parts(7) for copy in part.dialogues if copy.turns[-1].citations]
    assert len(seeking) == 4
    for copy in seeking:
        [subject], [citation] = copy.knowledge, copy.turns[-1].citations
        assert citation.entity == subject.id != "0"
        assert subject.name.lower() in copy.turns[1].text.lower()
