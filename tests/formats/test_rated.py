"""The formats of rated conversations: `uss` and `dialeval`."""

import json

import pytest
from msgspec.structs import replace

from benchmarks.audit.corpora import audit
from builders import dialogue, trip
from reparley import InputError, augment, convert, read, write

USS = """
USER\tI am looking for a film, please.\tINFORM\t3,2,3
SYSTEM\tHave you seen "Dune"?\t\t
USER\tNo, thank you.\tNEGATE\t2,2,1
USER\tOVERALL\tOTHER\t3,1,2

SYSTEM\t你好\t\t\t
USER\t我要退货\t退换\t1,1\t
USER\tOVERALL\t\t1,2\t不好;还行

USER\tAn unrated one\t\t
USER\tOVERALL\t\t
"""
HELP = [
    {
        "id": "41",
        "turns": [
            {"sender": "customer", "utterances": ["Hello, my phone will not charge. Can you help me?"]},
            {"sender": "helpdesk", "utterances": ["Try:\n1. another cable", "", "2. 重启"], "agent": 7},
            {"sender": "customer", "utterances": []},
        ],
        "annotations": [
            {"nugget": ["CNUG0", "HNUG*", "CNaN"], "quality": {"A": 2, "S": -1, "E": 0}},
            {"nugget": ["CNUG0", "HNUG", "CNaN"], "quality": {"A": 1, "S": -1, "E": 0}, "by": "x"},
        ],
    },
    {
        "id": 42,
        "turns": [{"sender": "customer", "utterances": ["Hi"]}, {"sender": "helpdesk", "utterances": ["?"]}],
    },
]


@pytest.fixture
def save(tmp_path):
    def save_as(content):
        path = tmp_path / ("in.txt" if isinstance(content, str) else "in.json")
        path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())
        return path

    return save_as


def test_uss_ratings_are_counts_and_overall_is_no_turn(save):
    film, refund, unrated = read(save(USS))
    assert [turn.intent for turn in film.turns] == ["INFORM", "", "NEGATE"]
    assert [turn.ratings for turn in film.turns][:2] == [{"satisfaction": {"2": 1, "3": 2}}, None]
    assert (refund.ratings, unrated.ratings) == ({"satisfaction": {"1": 1, "2": 1}}, None)


def test_dialeval_ratings_are_counts(save):
    rated, unrated = read(save(HELP))
    assert rated.ratings == {"A": {"2": 1, "1": 1}, "S": {"-1": 2}, "E": {"0": 2}}
    assert rated.turns[1].ratings == {"nugget": {"HNUG*": 1, "HNUG": 1}}
    assert (unrated.id, unrated.ratings) == ("42", None)


def test_padded_speakers_and_scores_with_a_point_read_the_same(save):
    assert list(read(save(USS.replace("USER\t", "USER \t")))) == list(read(save(USS)))
    floats = json.loads(json.dumps(HELP[:1]), parse_int=float)
    assert next(iter(read(save(floats)))).ratings == next(iter(read(save(HELP)))).ratings


@pytest.mark.parametrize(("content", "format", "parse"), [(USS, "uss", str), (HELP, "dialeval", json.loads)])
def test_they_round_trip_also_through_the_native_format(save, tmp_path, content, format, parse):
    source = save(content)
    convert(source, tmp_path / "native.jsonl", "reparley")
    for start in (source, tmp_path / "native.jsonl"):
        written = convert(start, tmp_path / f"out{source.suffix}", format, force=True)
        assert (parse(written.path.read_text("utf-8")), written.notes) == (content, ())


def test_uss_as_windows_and_editors_save_it(save):
    clean = [(d.ratings, [(t.text, t.ratings) for t in d.turns]) for d in read(save(USS))]
    saved = "\ufeff" + "\r\n".join(line.rstrip("\t") or "\t\t\t\r\n" for line in USS.split("\n"))
    assert [(d.ratings, [(t.text, t.ratings) for t in d.turns]) for d in read(save(saved))] == clean


def test_changed_ratings_are_written_in_place_of_the_annotators(save, tmp_path):
    rated = next(iter(read(save(HELP))))
    changed = replace(rated, ratings=rated.ratings | {"A": {"-2": 2}})
    write([changed], tmp_path / "out.json", "dialeval")
    (again,) = read(tmp_path / "out.json")
    assert (again.ratings, again.turns) == (changed.ratings, changed.turns)


def annotated(**changes):
    return [HELP[0] | {"annotations": [HELP[0]["annotations"][0] | changes]}]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("USER\ta\t\t3\nUSER\tb\t\t3,6\n", "line 2: the rating '6' in '3,6' is not a whole number from 1 to 5"),
        ("USER\ta\t\t3\nBOT\tb\t\t\n", "line 2: the speaker is 'BOT'"),
        ("USER\ta\t\t3\nthe rest of a text\n", "line 2: expected a speaker"),
        ("USER\tOVERALL\t\t3\n", "line 1: OVERALL rates the turns just above it"),
        ("USER\ta\t\t3\n\nUSER\tb\t\t3\nUSER\tOVERALL\t\t3\n", "line 2: a dialogue ends here without the OVERALL"),
        (annotated(quality={"A": 3, "S": 0, "E": 0}), "dialogue 41: the A score 3 is not a whole number from -2"),
        (annotated(quality={"A": 1}), "dialogue 41: each quality needs a number for A, S and E"),
        (annotated(nugget=["CNUG0"]), "dialogue 41: it has 3 turns"),
        (annotated(nugget=["HNUG", "HNUG", "CNaN"]), "'HNUG' is no nugget of the customer's"),
        ([{"id": "1", "turns": HELP[0]["turns"][:1]}], "dialogue 1: it needs turns of both"),
    ],
)
def test_bad_input_is_named(save, content, message):
    with pytest.raises(InputError, match=message):
        list(read(save(content)))


def test_conversions_say_what_is_lost(save, tmp_path):
    notes = " ".join(convert(save(HELP), tmp_path / "a.txt", "uss").notes)
    assert "line breaks" in notes
    assert "ratings other than satisfaction" in notes
    assert len(list(read(tmp_path / "a.txt"))) == 2
    notes = " ".join(write([trip(), dialogue("Alone", id="e")], tmp_path / "b.json", "dialeval").notes)
    assert "dialogues with one speaker: left out for 1" in notes


def test_a_user_who_says_overall_stays_a_turn(tmp_path):
    write([dialogue("Hello", "OVERALL")], tmp_path / "out.txt", "uss")
    assert [len(one.turns) for one in read(tmp_path / "out.txt")] == [2]


@pytest.mark.parametrize("content", [USS, HELP])
def test_copies_keep_their_ratings_and_their_origin(save, tmp_path, content):
    source = save(content)
    output = write(augment(source, copies=2), tmp_path / f"out{source.suffix}").path
    first, copy, *_ = read(output)
    assert (copy.origin.source, copy.ratings) == (first.id, first.ratings)
    assert audit(source, output).faults == []


def test_real_uss_files_round_trip(corpora, tmp_path):
    folder = corpora / "quality" / "uss" / "dataset"
    convert(folder, tmp_path / "out", "uss")
    written = list((tmp_path / "out").iterdir())
    assert len(written) == 5
    assert all(file.read_bytes() == (folder / file.name).read_bytes() for file in written)
