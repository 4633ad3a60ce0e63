from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from builders import dialogue, system, texts, trip
from reparley import Dialogue, InputError, Origin, ReparleyError, Turn, augment, check, read, save, split, write
from reparley.formats import output

CITIES = [
    "Aberfoyle",
    "Brixham",
    "Cromarty",
    "Dunkeld",
    "Eyemouth",
    "Fowey",
    "Glossop",
    "Hexham",
    "Ilkley",
    "Jarrow",
]
TRIPS = [trip(f"d{n}", city) for n, city in enumerate(CITIES)]


def examples(**sizes):
    return [
        Dialogue(f"{intent}{n}", (Turn("user", f"{intent} number {n}", intent=intent),))
        for intent, size in sizes.items()
        for n in range(size)
    ]


def ids(corpus):
    return {dialogue.id for dialogue in corpus}


@given(st.integers(0, 1000))
def test_the_split_is_even_and_every_intent_keeps_a_training_example(seed):
    corpus = examples(a=50, b=20, c=10, d=1, e=1, f=2)
    train, test = split(corpus, 0.2, seed=seed)
    held = Counter(d.turns[0].intent for d in test)
    assert sorted(d.id for side in (train, test) for d in side) == sorted(ids(corpus))
    assert {d.turns[0].intent for d in train} == set("abcdef")
    assert held.total() == 17
    assert [held["a"], held["b"], held["c"]] == pytest.approx([10, 4, 2], abs=1)


def test_the_seed_decides():
    assert len({frozenset(ids(split(TRIPS, 0.3, seed=seed).test)) for seed in (1, 1, 2)}) == 2


@given(st.integers(0, 1000))
def test_relatives_stay_together(seed):
    first = TRIPS[0]
    relatives = [
        replace(trip("copy", "Kelso"), origin=Origin("d0", ("values",), 0)),
        replace(trip("mixed", "Leek"), origin=Origin("gone", ("mix",), 0, ("d0",))),
        dialogue(*(text.upper() for text in texts(first)), id="shouted"),
        replace(first, id="prefix", turns=first.turns[:1]),
        dialogue(*first.turns[:2], "Is the coach clean?", system("It is."), id="branch"),
    ]
    held = ids(split([*relatives, *TRIPS], 0.5, seed=seed).test)
    assert len({id in held for id in ("d0", *ids(relatives))}) == 1


def test_the_test_part_is_untouched_and_gives_nothing():
    corpus = augment(TRIPS, holdout=0.3, copies=8, only="values")
    held = [city for city, source in zip(CITIES, TRIPS, strict=True) if source in list(corpus.test)]
    said = " ".join(text for copy in corpus for text in texts(copy))
    assert (len(held), corpus.summary.read, corpus.summary.new) == (3, 7, 56)
    assert not any(city in said for city in held)
    assert check(corpus, against=corpus.test).faults == []


@pytest.mark.parametrize(
    ("corpus", "share"), [(TRIPS, 0), (TRIPS, 20), (examples(a=1, b=1), 0.5), (TRIPS[:1], 0.9)]
)
def test_an_impossible_split_is_a_message(corpus, share):
    with pytest.raises(ReparleyError, match="--holdout"):
        list(split(corpus, share).test)


@pytest.mark.parametrize(("name", "test"), [("out", "out-test"), ("out.v1.jsonl.gz", "out.v1-test.jsonl.gz")])
def test_both_parts_are_written(tmp_path, name, test):
    corpus = augment(TRIPS, holdout=0.2, only="values")
    assert save(corpus, tmp_path / name).test.path == tmp_path / test
    assert (list(read(tmp_path / name)), list(read(tmp_path / test))) == (list(corpus), list(corpus.test))


def test_a_test_part_in_the_way_is_refused_before_any_work(tmp_path):
    (tmp_path / "out-test").mkdir()
    corpus = augment(TRIPS, holdout=0.2, only="values", progress=lambda *_: pytest.fail("worked"))
    with pytest.raises(InputError, match="out-test: the output already exists"):
        save(corpus, tmp_path / "out")
    with pytest.raises(InputError, match="inside, the other output"):
        save(corpus, tmp_path / "out", test_path=tmp_path / "out" / "test")
    assert [path.name for path in tmp_path.iterdir()] == ["out-test"]


@pytest.mark.parametrize("suffix", ["", ".jsonl"])
def test_a_failure_to_place_the_last_output_puts_back_the_others(tmp_path, monkeypatch, suffix):
    def move(new, target, *rest, real=output._move):
        if target.name == "page.html":
            raise OSError(28, "No space left on device")
        real(new, target, *rest)

    def snapshot():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    write(TRIPS[:1], path := tmp_path / f"out{suffix}")
    before = snapshot()
    monkeypatch.setattr(output, "_move", move)
    with pytest.raises(InputError, match="No space"):
        save(augment(TRIPS, holdout=0.2, only="values"), path, report=tmp_path / "page.html", force=True)
    assert snapshot() == before


def test_two_files_share_a_companion_only_if_it_is_the_same(tmp_path):
    source = write(TRIPS, tmp_path / "in" / "a.json", "sgd").path
    save(augment(source, holdout=0.2, only="values"), tmp_path / "same" / "a.json")
    assert len(list(read(tmp_path / "same" / "a-test.json"))) == 2
    slots = [dialogue(f"To [{city}](slot{n})", id=city) for n, city in enumerate(CITIES)]
    with pytest.raises(InputError, match=r"each need a schema\.json"):
        save(augment(slots, holdout=0.2, only="values"), tmp_path / "other" / "a.json", "sgd")
    assert not Path(tmp_path, "other").exists()


def test_a_test_part_keeps_its_ids_in_a_format_that_numbers_its_examples(tmp_path):
    (tmp_path / "in.csv").write_text("text,intent\n" + "".join(f"To [{city}](city),go\n" for city in CITIES))
    corpus = augment(tmp_path / "in.csv", holdout=0.5, only="values", originals=False)
    save(corpus, tmp_path / "out.csv")
    assert ids(read(tmp_path / "out-test.csv")) == ids(corpus.test)
    assert check(tmp_path / "out.csv", against=tmp_path / "out-test.csv").faults == []


def test_no_copy_happens_to_be_a_test_example():
    rows = [dialogue(f"{frame} [{city}](city)", id=frame + city) for frame in ("To", "Via") for city in CITIES]
    corpus = augment(rows, holdout=0.4, copies=20, only="values")
    assert corpus.summary.new > 0
    assert check(corpus, against=corpus.test).faults == []


def test_dialogues_that_are_taken_apart_share_no_utterance_with_the_test_part(tmp_path):
    corpus = [dialogue(f"To [{city}](city)", system("When?"), "At [noon](time).", id=city) for city in CITIES]
    saved = save(augment(corpus, only="drop", holdout=0.3), tmp_path / "out.yml", "rasa")
    train, test = ({texts(one) for one in read(side.path)} for side in saved[:2])
    assert ("At noon.",) in test - train
    assert any("the test set has them too" in note for note in saved.written.notes)
