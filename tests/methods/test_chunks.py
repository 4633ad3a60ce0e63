import pytest

from builders import dialogue, spanned, system, user
from reparley import ReparleyError, augment, check
from reparley.methods.chunks import Crop, Rotate

pytest.importorskip("spacy")


def said(turn, method):
    source = dialogue(turn, system("I am looking for it."))
    made = list(augment(source, recipe=[method], copies=8, originals=False))
    assert check(made).faults == []
    assert all(spanned(copy.turns[0]) == spanned(source.turns[0]) for copy in made)
    assert all(copy.turns[1] == source.turns[1] for copy in made)
    return {copy.turns[0].text for copy in made}


@pytest.mark.parametrize(
    ("text", "crop"),
    [
        ("I am looking for a hotel in [Oslo](city).", "Looking for a hotel in Oslo."),
        ("I 'm leaving from [Ely](origin) on [Monday](day) .", "Leaving from Ely on Monday ."),
        ("Yes, I'd like a quiet room.", "Yes, would like a quiet room."),
        ("Can you find me a dentist in [Leeds](city)?", "Find me a dentist in Leeds."),
        ("I want to book a table for [four](people) on [Friday](day).", "Book a table for four on Friday."),
        ("Please book a room for [two](people).", "Book a room for two."),
    ],
)
def test_crop_leaves_out_the_frame(text, crop):
    assert crop in said(text, Crop(judge=""))


@pytest.mark.parametrize(
    "turn",
    [
        "I do not really want a hotel.",
        "Does it have free parking?",
        "Yes please.",
        "[I Want to Break Free](song)",
        user("Book me a table tonight", people="1"),
    ],
)
def test_crop_keeps_negations_questions_answers_and_values(turn):
    assert said(turn, Crop(judge="")) == set()


def test_crop_keeps_the_share_of_words_that_it_is_told_to():
    text = "I would like to find a salon."
    assert "Find a salon." not in said(text, Crop(judge=""))
    assert "Find a salon." in said(text, Crop(judge="", keep=0.3))


@pytest.mark.parametrize(
    ("text", "rotation"),
    [
        ("I need a train from [Ely](origin) to [Leeds](destination).", "I need a train to Leeds from Ely."),
        ("I want a hotel in [Oslo](city).", "In Oslo, I want a hotel."),
        ("On [Friday](day), I need a room.", "I need a room on Friday."),
        ("Book a table for [6](people) at [16:30](time) .", "Book a table at 16:30 for 6 ."),
        ("Please find me a salon.", "Find me a salon, please."),
        ("I also need a taxi.", "Also, I need a taxi."),
        ("What is the address and phone number?", "What is the phone number and address?"),
    ],
)
def test_rotate_moves_chunks_with_their_prepositions(text, rotation):
    assert rotation in said(text, Rotate(judge=""))


@pytest.mark.parametrize(
    "text",
    [
        "I need a room from [Monday](start) to [Friday](end).",
        "I need a train to [Ely](destination) by [17:00](arrival).",
        "I do not want a hotel in [Oslo](city).",
        "I need a taxi from the station in [Leeds](city) to [Ely](destination).",
        "I want the free wifi and parking.",
        "I want to find a flight on [Friday](day).",
    ],
)
def test_rotate_moves_nothing_whose_place_gives_its_meaning(text):
    assert said(text, Rotate(judge="")) == set()


def test_the_guard_on_meaning_is_on_by_default():
    assert Crop().judge
    assert Rotate().judge


def test_a_missing_pipeline_fails_with_the_command_that_installs_it(tmp_path):
    with pytest.raises(ReparleyError, match="Run: python -m spacy download en_absent_sm"):
        said("Book it", Crop(judge="", pipeline="en_absent_sm"))
    with pytest.raises(ReparleyError, match=r"not a folder with a config\.cfg"):
        said("Book it", Rotate(judge="", pipeline=str(tmp_path)))


def test_a_pipeline_without_a_parser_is_refused(tmp_path):
    pytest.importorskip("spacy").blank("en").to_disk(tmp_path)
    with pytest.raises(ReparleyError, match="has no tagger"):
        said("Book it", Crop(judge="", pipeline=str(tmp_path)))


@pytest.mark.parametrize("rest", ["", " on [Friday](day)", " for [two](people)"])
def test_rotate_keeps_a_preposition_of_two_words_whole(rest):
    text = f"I need a bus from [Austin](origin) up to [Dallas](destination){rest}."
    assert all("up to Dallas" in rotation for rotation in said(text, Rotate(judge="")))
