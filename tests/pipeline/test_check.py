from msgspec.structs import replace

from builders import DOMAIN, dialogue, trip, user
from reparley import Corpus, Finding, Findings, Span, check
from reparley.dialogue.corpus import Part


def test_right_dialogues_have_no_faults():
    assert check([trip("a"), trip("b")]) == Findings(dialogues=2, turns=6, faults=[])


def test_every_fault_is_listed_with_its_place_and_malformed_ones_do_not_stop_it():
    turn = user("Fly to [Oslo](city)")
    broken = [
        dialogue("Hi", replace(turn, spans=(Span(7, end, "city", DOMAIN),)), id=f"d{end}") for end in (99, 10)
    ]
    found = check(Corpus(parts=lambda: [Part("in.json", broken)])).faults
    assert [(fault.file, fault.dialogue, fault.turn, fault.kind) for fault in found] == [
        ("in.json", "d99", 1, "span-out-of-range"),
        ("in.json", "d10", 1, "span-mismatch"),
    ]


def test_an_id_used_twice_names_both_files():
    corpus = Corpus(parts=lambda: [Part("one.json", [trip("a")]), Part("two.json", [trip("a")])])
    message = "an earlier dialogue has this id, in one.json"
    assert check(corpus).faults == [Finding("two.json", "a", None, "duplicate-id", message)]
