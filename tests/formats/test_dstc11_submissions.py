import gzip
import json

import pytest

from knowledge_builders import INSTANCES, cite, instance, load, save
from reparley import InputError, augment, convert, read, score, write
from reparley.tasks.knowledge import TASK

pytest.importorskip("sacrebleu")

LABELS = [label for _, label in INSTANCES]


def entry(folder, labels, name="entry.json"):
    data = json.dumps(labels).encode()
    (folder / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    return folder / name


@pytest.mark.parametrize("name", ["entry.json", "labels.json", "team.json.gz"])
def test_labels_alone_are_scored_on_either_side(tmp_path, name):
    gold, found = save(tmp_path / "in"), entry(tmp_path, [*LABELS[:3], {"target": False}], name)
    convert(gold, tmp_path / "gold.jsonl", "reparley")
    for true in (gold, tmp_path / "gold.jsonl"):
        scores = score("knowledge", true, found)
        assert (scores["detection_precision"], scores["selection_recall"]) == (1, 3 / 4)
        scores = score("knowledge", found, true)
        assert (scores["detection_recall"], scores["selection_precision"]) == (1, 3 / 4)


def test_predictions_for_unlabelled_logs_are_one_file_or_three(tmp_path):
    gold = save(tmp_path / "gold")
    (save(tmp_path / "in") / "labels.json").unlink()
    predicted = TASK.as_predictions(read(tmp_path / "in" / "val")).through(lambda _: read(gold))
    write(predicted, tmp_path / "one" / "entry.json")
    write(predicted, tmp_path / "three")
    assert [json.loads(file.read_text()) for file in (tmp_path / "one").iterdir()] == [LABELS]
    assert load(tmp_path / "three") == load(gold)


def test_nothing_else_is_written_without_its_logs(tmp_path):
    predicted = TASK.as_predictions(read(save(tmp_path / "in")))
    write(predicted, tmp_path / "kept.jsonl", "reparley")
    for corpus in (read(tmp_path / "in" / "val"), read(tmp_path / "kept.jsonl"), augment(predicted, copies=1)):
        with pytest.raises(InputError, match="three files"):
            write(corpus, tmp_path / "out.json", "dstc11")


def test_labels_alone_are_of_no_other_use(tmp_path):
    corpus = read(entry(tmp_path, LABELS))
    for use in (TASK.require_labels, TASK.as_predictions, lambda corpus: write(corpus, tmp_path / "out")):
        with pytest.raises(InputError, match=r"entry\.json: these are labels without their logs"):
            use(corpus)


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ([], "it has 3 predictions for the 4 instances of .*val"),
        ([LABELS[3]] * 2, "it has 5 predictions for the 4"),
        ([LABELS[3] | {"knowledge": [cite("hotel", 1, 0, 4)]}], "instance 4.*sentence 4 of review 0 of hotel 1"),
        ([{"target": True}], "instance 4.*needs both"),
        ([{"target": "yes"}], "instance 4.*expected `bool`"),
    ],
)
def test_a_bad_submission_is_explained(tmp_path, last, message):
    with pytest.raises(InputError, match=rf"entry\.json: {message}"):
        score("knowledge", save(tmp_path / "in"), entry(tmp_path, LABELS[:3] + last))


def test_predictions_for_other_logs_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"dialogue 1.*it says 'Hello\.' where the gold"):
        score("knowledge", save(tmp_path / "a"), save(tmp_path / "b", [instance("Hello."), *INSTANCES[1:]]))


def test_quoted_ids_round_trip_and_match_only_a_gold_that_quotes_them(tmp_path):
    plain = save(tmp_path / "plain", [instance("Well?", "No.", cites=[cite("hotel", 1)])])
    quoted = save(tmp_path / "quoted", [instance("Well?", "No.", cites=[cite("hotel", "1")])])
    convert(quoted, tmp_path / "back", "dstc11")
    assert load(tmp_path / "back") == load(quoted)
    pairs = (plain, quoted), (quoted, plain), (quoted, quoted)
    assert [score("knowledge", *pair)["selection_f1"] for pair in pairs] == [0, 1, 1]
    assert TASK.definition(score("knowledge", plain, quoted)).endswith("in quotes: 1.")
