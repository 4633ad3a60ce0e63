from msgspec.structs import replace

from builders import DOMAIN, dialogue, system, texts, trip, user
from reparley import Corpus, Dialogue, Finding, Findings, Origin, Span, Turn, augment, check, fix, read, write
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


def example(id, text, intent="", source=None):
    return Dialogue(id, (Turn("user", text, intent=intent),), origin=source and Origin(source, ("phrases",), 0))


def kinds(findings):
    return [(fault.dialogue, fault.kind) for fault in findings.faults]


def test_one_text_under_two_intents():
    pairs = [("Thanks!", "thank"), ("thanks", "thank"), ("thanks.", "bye"), ("👍", "yes"), ("👎", "no")]
    found = check([example(str(n), *pair) for n, pair in enumerate(pairs)]).faults
    assert found == [Finding("", "2", None, "two-intents", "'thanks.' is bye here, and thank in dialogue 0")]


def test_overlap_by_text_reaches_the_copies():
    train = [example("1", "Book a table"), example("1~1", "Reserve seats", source="1"), example("2", "Goodbye")]
    found = check(train, against=[example("2", "book a table.")])
    assert kinds(found) == [("1", "test-overlap"), ("1~1", "test-overlap")]


def test_a_split_after_augmenting_is_found_by_origin():
    train = [example("a", "Hello"), example("b~1", "Farewell", source="b"), example("c~1", "Ta", source="c")]
    test = [example("a~1", "Morning", source="a"), example("b", "Bye"), example("c~2", "Cheers", source="c")]
    assert [fault.message for fault in check([*train, example("d", "Why?")], against=test).faults] == [
        "test dialogue a~1 is made from it",
        "it is made from test dialogue b",
        "it and test dialogue c~2 are both made from c",
    ]


def test_an_id_that_two_splits_share_by_chance_is_no_overlap():
    copies = list(augment(trip("1"), only="values", originals=False))
    other = dialogue("What is my balance?", system("Of which account?"), "Savings.", id="1")
    assert check(copies, against=other).faults == check([trip("1"), *copies], against=other).faults == []
    assert len(check(copies, against=trip("1")).faults) == len(copies) > 0


def test_files_cut_from_an_output_are_traced_by_its_origin_file(tmp_path):
    rows = [example("a", "Hello", "hi"), example("b", "Bye", "bye"), example("a~1", "Morning", "hi", "a")]
    header, *lines = write(rows, tmp_path / "all.csv", "table").path.read_text("utf-8").splitlines()
    (tmp_path / "train.csv").write_text("\n".join([header, *lines[1:]]), "utf-8")
    (tmp_path / "test.csv").write_text("\n".join([header, lines[0]]), "utf-8")
    found = check(tmp_path / "train.csv", against=tmp_path / "test.csv").faults
    assert [fault.message for fault in found] == ["it is made from test dialogue a"]


def test_fix_renames_a_repeated_id_and_lists_what_it_cannot_mend(tmp_path):
    corpus = [example("a", "Hi", "greet"), example("a", "Hi", "bye"), example("a-2", "Yo", "greet")]
    fixed = fix(corpus, tmp_path / "out.jsonl")
    assert [dialogue.id for dialogue in read(tmp_path / "out.jsonl")] == ["a", "a-3", "a-2"]
    assert [repair.kind for repair in fixed.repairs] == ["duplicate-id"]
    assert kinds(fixed.remaining) == kinds(check(tmp_path / "out.jsonl")) == [("a-3", "two-intents")]


def test_repairs_to_multiwoz_survive_writing_and_change_no_text(corpora, tmp_path):
    corpus = read(corpora / "multiwoz" / "MultiWOZ_2.2" / "dev")
    fixed = fix(corpus, tmp_path / "out")
    assert 0 < len(fixed.repairs) <= len(check(corpus).faults) - len(fixed.remaining.faults)
    assert kinds(check(tmp_path / "out")) == kinds(fixed.remaining)
    assert list(map(texts, read(tmp_path / "out"))) == list(map(texts, corpus))


def test_a_copy_of_a_copy_overlaps_with_its_first_source():
    once = list(augment([trip("a")], only="drop", copies=1, originals=False))
    twice = list(augment(once, only="typos", copies=1, originals=False))
    assert [fault.message for fault in check(twice, against=[trip("a")]).faults] == [
        "it is made from test dialogue a"
    ]
