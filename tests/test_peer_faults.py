"""The faults that users of other augmenters report, one test for each."""

import json
import re

import pytest
from msgspec.structs import replace

import reparley
from builders import DOMAIN, dialogue, spanned, system, texts, trip, user
from reparley import Corpus, InputError, Service, Slot, Span, State, augment, check
from reparley.demo.corpus import demo_corpus
from reparley.dialogue.edit import Edit, edit_turn
from reparley.dialogue.mentions import find_mentions
from reparley.dialogue.spoken.numbers import find_numbers
from reparley.methods.contextual import ContextualInsert, ContextualSubstitute
from reparley.methods.drop import Drop
from reparley.methods.typos import Typos
from reparley.methods.values import Values

SCHEMA = {DOMAIN: Service({"city": Slot(), "time": Slot(), "seats": Slot(True, ("2", "3", "4", "5"))})}


def first_turns(source, *methods, copies=20, **options):
    """The first turn of each copy. There must be some, or a test would show nothing."""
    source = dialogue(source) if isinstance(source, str) else source
    made = [copy.turns[0] for copy in augment(source, recipe=methods, copies=copies, originals=False, **options)]
    assert made
    return made


@pytest.fixture
def substitute(tiny_masked_lm):
    return ContextualSubstitute(model=str(tiny_masked_lm), floor=0)


@pytest.fixture
def insert(tiny_masked_lm):
    return ContextualInsert(model=str(tiny_masked_lm), floor=0)


def test_labels_follow_an_edit():
    assert edit_turn(user("Fly to [Oslo](city)"), [Edit(0, 0, "Please ")]).spans == (Span(14, 18, "city", DOMAIN),)


@pytest.mark.parametrize(
    "turn", [user("the table at [The Old Mill](name)"), user("the table at the old mill", name="the old mill")]
)
def test_a_phrase_is_protected_whole(turn):
    assert all(new.text.lower().endswith("at the old mill") for new in first_turns(dialogue(turn), Drop(rate=1)))


def test_punctuation_is_not_padded():
    assert edit_turn(user("Pay $8.25 by 7:05."), []).text == "Pay $8.25 by 7:05."
    assert all(
        turn.text.endswith(" pay $8.25 by 7:05.") for turn in first_turns("I could pay $8.25 by 7:05.", Typos())
    )


def test_line_breaks_and_tabs_are_kept():
    assert all("Two beds\n\tno " in turn.text for turn in first_turns("Two beds\n\tno pets please", Typos()))


def test_a_model_loses_no_case(substitute):
    for turn in first_turns("Get me to [JFK](airport) soon. I want a really calm driver.", substitute):
        assert turn.text[0].isupper()
        assert " JFK soon. I " in turn.text


def test_no_special_token_leaks(substitute, insert):
    assert augment(dialogue("Book it"), recipe=[substitute]).summary.new == 0
    for copy in augment(demo_corpus(), recipe=[substitute, insert], originals=False):
        assert not re.search(r"[<>\[\]Ġ▁]|##", " ".join(texts(copy)))


def test_nothing_to_edit_returns_at_once():
    summary = augment(dialogue("bye bye"), only="values,drop,typos", copies=10_000).summary
    assert (summary.new, summary.shortfall) == (0, {"nothing to change": 10_000})
    assert summary.rejected.total() <= 3


def test_a_shortfall_is_reported():
    counts = augment(dialogue("OK"), copies=5).summary.as_dict()
    assert counts["requested"] == 5 == counts["new"] + sum(counts["shortfall"].values())
    assert counts["advice"].keys() == counts["shortfall"].keys()


def test_copies_differ_and_repeat():
    made = first_turns("Find a calm hotel [downtown](area)", Drop(), Typos(), copies=3)
    assert len({turn.text for turn in made}) == 3
    assert first_turns("Find a calm hotel [downtown](area)", Drop(), Typos(), copies=3) == made


def test_batches_keep_their_rows_apart(insert):
    sources = [dialogue(f"I want {'a table and ' * (n % 9)}seat [{n}](seat)", id=str(n)) for n in range(64)]
    made = list(augment(sources, recipe=[insert], copies=1, originals=False))
    assert len(made) == 64
    for source, copy in zip(sources, made, strict=True):
        words = iter(texts(copy)[0].lower().split())
        assert all(word in words for word in texts(source)[0].lower().split())
        assert spanned(copy.turns[0]) == [source.id]


def test_a_replacement_moves_every_other_span():
    turn = user("[Oslo](origin) to [Rome](destination)")
    turn = replace(turn, spans=(*turn.spans, Span(0, 12, "route")))
    edited = edit_turn(turn, [Edit(0, 4, "New York"), Edit(8, 12, "Bath")])
    assert edited.text == "New York to Bath"
    assert [(span.start, span.end) for span in edited.spans] == [(0, 8), (12, 16), (0, 16)]


def test_two_values_never_become_one():
    for turn in first_turns("From [Oslo](from_city) to [Rome](to_city)", Values(), copies=100):
        assert len(set(spanned(turn))) == 2


def test_a_number_without_a_span_agrees_with_the_state():
    source = dialogue(user("I would really like four seats", seats="4"))
    made = first_turns(Corpus.of([source], SCHEMA), Values(), Drop(), Typos())
    assert len({turn.states[0].values["seats"] for turn in made}) > 1
    for turn in made:
        assert [number.amount for number in find_numbers(turn.text)] == [int(turn.states[0].values["seats"][0])]


def test_no_word_takes_a_wrong_sense(substitute):
    for turn in first_turns("I want it at [5 pm](time), I really do", substitute):
        assert re.fullmatch(r"I .+ it at 5 pm, I .+", turn.text)


def test_no_unlabelled_fact_appears(insert):
    corpus = [dialogue("I want a one way flight"), dialogue("With [Delta](airline)", id="other")]
    for copy in augment(corpus, recipe=[insert], copies=20, originals=False):
        if copy.origin.source == "d":
            assert "a one way flight" in texts(copy)[0]
            assert "delta" not in texts(copy)[0].lower()
    assert first_turns(corpus, insert)


def test_a_negation_stays():
    for turn in first_turns("Not [Monday](day), I do not think so", Drop(rate=1), Typos(rate=1)):
        assert turn.text.startswith("Not Monday")
        assert " not " in turn.text


def test_no_match_inside_a_number():
    assert find_mentions("Leave at 18:40", "8:40") == []
    faults = check(dialogue(user("Leave at 18:40", time="8:40"))).faults
    assert [fault.kind for fault in faults] == ["value-not-spoken"]


def test_a_value_without_a_span_is_protected_and_replaceable():
    source = dialogue(user("I need the train to Ely please", city="Ely"), system("Ely it is."))
    assert all(" to Ely" in turn.text for turn in first_turns(source, Drop(rate=1), Typos(rate=1)))
    for turn in first_turns(source, Values()):
        assert turn.text == f"I need the train to {turn.states[0].values['city'][0]} please" != texts(source)[0]


def test_companion_files_that_disagree_name_the_dialogue(tmp_path):
    multiwoz = SCHEMA | {"taxi": Service()}
    reparley.write(Corpus.of([trip("a"), trip("b")], multiwoz), tmp_path / "in", "sgd")
    (tmp_path / "in" / "dialog_acts.json").write_text('{"a": {}}')
    with pytest.raises(InputError, match=r"dialog_acts\.json: dialogue b: "):
        list(augment(tmp_path / "in"))


def test_a_state_that_lacks_a_value_is_the_input_s_fault():
    faulty = replace(user("I would like 3 seats", seats="3"), states=(State(DOMAIN),))
    source = dialogue(faulty, *trip().turns[1:])
    assert [(fault.turn, fault.kind) for fault in check(source).faults] == [(0, "state-lacks-value")]
    summary = augment(source).summary
    assert (summary.new, summary.input_faults) == (4, {"state-lacks-value": 1})


def test_metadata_survives_a_round_trip(tmp_path):
    reparley.write(demo_corpus(), tmp_path / "in.json")
    dialogues = [raw | {"metadata": {"by": "me"}} for raw in json.loads((tmp_path / "in.json").read_bytes())]
    (tmp_path / "in.json").write_text(json.dumps(dialogues))
    reparley.write(augment(tmp_path / "in.json", copies=1), tmp_path / "out.json")
    assert all(raw["metadata"] == {"by": "me"} for raw in json.loads((tmp_path / "out.json").read_bytes()))
