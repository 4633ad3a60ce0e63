"""The audit of ConvLab, DSTC11 and USS files finds faults that are planted in them."""

import copy
import json

import pytest

from benchmarks.audit.corpora import audit, main
from knowledge_builders import INSTANCES, KNOWLEDGE, cite, save

ORIGIN = {"source": "1", "methods": ["values"], "seed": 0}


def unified(text="To Oslo", value="Oslo", state="Oslo", reply="Oslo it is", split="train"):
    act = {"intent": "inform", "domain": "d", "slot": "city", "value": value, "start": 3, "end": 7}
    asks = {"speaker": "user", "utterance": text, "dialogue_acts": {"any": [act]}, "state": {"d": {"city": state}}}
    return {"dialogue_id": "1", "data_split": split, "turns": [asks, {"speaker": "system", "utterance": reply}]}


@pytest.mark.parametrize(
    ("changed", "kinds"),
    [
        (unified("To Rome", "Rome", "Rome", "Rome it is"), set()),
        (unified("To Rome", "Rome", "Oslo", "Rome it is"), {"one value became two"}),
        (unified("To Rome", "Rome", "Rome"), {"old value left behind"}),
        (unified("Into Oslo"), {"span misses its value"}),
    ],
)
def test_convlab(write, changed, kinds):
    report = audit(write("a.json", [unified()]), write("b.json", [changed | {"reparley_origin": ORIGIN}]))
    assert {kind for _, kind, _ in report.faults} == kinds


@pytest.mark.parametrize(
    ("question", "changes", "kinds"),
    [
        ("Is it really quiet at Kimmoy?", {}, set()),
        ("Is it calm at Kimmoy?", {}, {"aspect lost"}),
        (None, {"knowledge": [cite("restaurant", 70)]}, {"reference to no snippet"}),
        (None, {"response": "No, it is loud."}, {"response says something else"}),
        (
            None,
            {"knowledge": [cite("restaurant", 8)]},
            {"snippet says something else", "entity no longer named", "old value left behind"},
        ),
    ],
)
def test_dstc11(tmp_path, question, changes, kinds):
    log, label = copy.deepcopy(INSTANCES[3])
    log[-1]["text"] = question or log[-1]["text"]
    output = save(tmp_path / "b", [(log, label | changes)], KNOWLEDGE)
    (output / "origins.jsonl").write_text("{}\n" + json.dumps({"origin": ORIGIN}))
    assert {kind for _, kind, _ in audit(save(tmp_path / "a", INSTANCES[3:]), output).faults} == kinds


def test_uss(tmp_path, capsys):
    (tmp_path / "a.txt").write_text("USER\tHi\t\t3,3\n")
    (tmp_path / "b.txt").write_text("USER\tHello\t\t3,4\n")
    (tmp_path / "b.txt.origins.jsonl").write_text('{}\n{"id": "1~1", "origin": {"source": "1", "methods": ["x"]}}')
    assert main([str(tmp_path / "a.txt"), str(tmp_path / "b.txt")]) == 1
    assert "1 ratings or turns changed" in capsys.readouterr().out
