import json
from dataclasses import replace

import jsonschema
import pytest

from benchmarks.audit.corpora import audit
from builders import trip
from knowledge_builders import INSTANCES, cite, instance, load, save
from reparley import Corpus, InputError, augment, convert, read, write
from reparley.dialogue.knowledge import Snippets
from reparley.dialogue.source import Source
from reparley.dialogue.subjects import Directory


def test_the_response_is_a_turn_that_cites_snippets(tmp_path):
    corpus = read(save(tmp_path))
    idle, views, check_in, _ = corpus
    snippets = Snippets(corpus.knowledge)
    assert [turn.speaker for turn in idle.turns] == ["user"]
    assert (views.id, views.domains, views.turns[-1].speaker) == ("2", ("hotel",), "system")
    assert snippets.text(views.turns[-1].citations[0]) == "Lovely views."
    assert snippets.text(check_in.turns[-1].citations[0]).startswith("When is check-in? From 3:30 pm")


@pytest.mark.parametrize("entry", ["", "logs.json", "labels.json"])
def test_it_round_trips_with_unknown_fields_also_through_the_native_format(tmp_path, entry):
    log, label = instance("Is it far?", "No.", cites=[cite("hotel", 1) | {"score": 0.5}])
    odd = [([log[0] | {"nbest": ["is it fur"]}], label | {"source": "x"}), instance("Well?", "No idea.", cites=[])]
    source = save(tmp_path / "in", [*INSTANCES, *odd, (log, {"target": False, "knowledge": []})])
    assert convert(source / entry, tmp_path / "same", "dstc11").notes == ()
    convert(source, tmp_path / "native.jsonl", "reparley")
    convert(tmp_path / "native.jsonl", tmp_path / "back", "dstc11")
    assert load(tmp_path / "same") == load(tmp_path / "back") == load(source)


def test_logs_without_labels_get_none(tmp_path):
    (save(tmp_path) / "labels.json").unlink()
    convert(tmp_path / "val", tmp_path / "out", "dstc11")
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == ["knowledge.json", "logs.json"]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (instance("a", "b", cites=[cite("hotel", 5)]), "refers to hotel 5, which the knowledge base lacks"),
        (instance("a", "b", cites=[cite("hotel", 1, 3)]), "refers to review 3 of hotel 1, which"),
        (instance("a", "b", cites=[cite("hotel", 1, 0, 4)]), "refers to sentence 4 of review 0 of hotel 1"),
        (instance("a", "b", cites=[cite("hotel", 0, 0, None) | {"doc_type": "review"}]), "which sentence"),
        ((instance("a")[0], {"target": True}), "needs both knowledge and a response"),
        ((instance("a")[0], {"target": "yes"}), "expected `bool`"),
        (instance("a", "b"), "must end with a turn of the user's"),
    ],
)
def test_a_bad_instance_is_named(tmp_path, bad, message):
    with pytest.raises(InputError, match=f"json: instance 2.*{message}"):
        list(read(save(tmp_path, [INSTANCES[0], bad])))


def test_misaligned_or_missing_files_are_named(tmp_path):
    split = save(tmp_path)
    (split / "labels.json").write_text('[{"target": false}]')
    with pytest.raises(InputError, match=r"1 labels for the 4 instances of logs\.json"):
        list(read(split))
    (tmp_path / "knowledge.json").unlink()
    with pytest.raises(InputError, match=r"refers to knowledge\.json, which is not"):
        read(split)


def test_conversions_say_what_is_lost(tmp_path):
    assert (
        "dstc11 cannot hold spans: left out of 1 of 1 dialogues" in write([trip()], tmp_path / "a", "dstc11").notes
    )
    assert load(tmp_path / "a")[1] == [{"target": False}]
    notes = convert(save(tmp_path / "in"), tmp_path / "b.txt", "uss").notes
    assert "uss cannot hold a knowledge base: left out" in notes
    with pytest.raises(InputError, match="three files"):
        write([trip()], tmp_path / "c.json", "dstc11")


def test_the_name_and_the_aspect_must_be_carried_over(tmp_path):
    corpus = read(save(tmp_path))
    _, views, _, quiet = (Source(dialogue, {}, Directory(corpus.knowledge)) for dialogue in corpus)

    def anchored(source, at):
        return [source.dialogue.turns[at].text[one.start : one.end] for one in source.anchors[at].spoken]

    assert anchored(views, 2) == ["Alderwick", "good", "views"]
    assert anchored(quiet, 1) == ["kymmoy"]


def test_a_time_that_the_snippet_gives_stays(tmp_path):
    copies = augment(save(tmp_path), originals=False, copies=6)
    responses = {copy.turns[-1].text for copy in copies if copy.origin.source == "3"}
    assert responses == {"From 3:30 pm."}


def test_real_files_round_trip_and_augment_to_valid_labels(corpora, tmp_path):
    source = corpora / "dstc11" / "val"
    convert(source, tmp_path / "same", "dstc11")
    logs, labels, knowledge = load(source)
    assert load(tmp_path / "same") == [logs, labels, knowledge]
    sample = save(tmp_path / "sample", list(zip(logs, labels, strict=True))[:120], knowledge)
    write(augment(sample, copies=2), tmp_path / "out")
    official = json.loads((source.parent / "output_schema.json").read_text())
    jsonschema.Draft201909Validator(official).validate(load(tmp_path / "out")[1])
    report = audit(sample, tmp_path / "out")
    assert report.faults == []
    assert report.copies - report.noise_only >= 0.9 * 240


def test_instances_keep_their_numbers_when_others_are_set_aside(tmp_path):
    write(augment(replace(corpus := read(save(tmp_path)), parts=Corpus.of([*corpus][2:]).parts)), tmp_path / "out")
    found = [*read(tmp_path / "out")]
    assert {one.id for one in found if not one.origin} == {"3", "4"}
    assert set() < {one.origin.source for one in found if one.origin} <= {"3", "4"}
