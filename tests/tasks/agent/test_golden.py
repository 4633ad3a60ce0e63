"""Inform and Success against the standard evaluation's own results, where those are beside this checkout."""

import gzip
import json
from pathlib import Path

import pytest

import reparley
from reparley.formats.multiwoz.canonical import canonical_value, class_of, slot_name
from reparley.formats.multiwoz.predictions import key, read_booked
from reparley.metrics.agent import steps_of
from reparley.metrics.success import gamed, informed, judge, requests, succeeded
from reparley.metrics.tables import Tables

GOLDEN = Path(__file__).parents[4] / "shared" / "golden" / "multiwoz"
pytestmark = pytest.mark.skipif(not GOLDEN.exists(), reason="the golden files are not beside this checkout")


def golden(name):
    file = GOLDEN / f"{name}.json"
    return json.loads(file.read_bytes() if file.exists() else gzip.decompress(Path(f"{file}.gz").read_bytes()))


@pytest.fixture(scope="module")
def gold(corpora):
    corpus = reparley.read(corpora / "multiwoz/MultiWOZ_2.1/test.json")
    return {key(dialogue.id): dialogue for dialogue in corpus}, Tables(corpus.database)


def test_goals_and_queries_are_the_evaluations(gold):
    dialogues, tables = gold
    for id, goal in golden("test_goals").items():
        asked = {target.domain: requests(target) for target in dialogues[id].goal.targets}
        assert asked == {domain: set(target["requestable"]) for domain, target in goal.items()}, id
    for query in golden("queries"):
        found = tables.find(query["domain"], {slot_name(s): value for s, value in query["constraints"].items()})
        rows = [tables.rows[query["domain"]][number] for number in found]
        assert sorted(row.get("id") or row["trainid"] for row in rows) == sorted(query["ids"]), query


def test_the_rules_spell_as_the_evaluations_tables_do():
    assert {name: class_of(name) for name in golden("placeholders")} == golden("placeholders")
    for slot, values in golden("value_normalisation").items():
        for raw, wanted in values.items():
            if raw not in ("11:pm", "10:00 10:00"):  # no time either way
                assert canonical_value(slot_name(slot), raw) == wanted


@pytest.mark.parametrize("system", ["ubar", "pptod", "augpt"])
def test_every_dialogue_is_judged_as_by_the_evaluation(gold, system):
    (dialogues, tables), booked = gold, read_booked(GOLDEN / "test_booked_domains.json.gz")
    verdicts, constant = {}, 0
    for predicted in reparley.read(GOLDEN / f"{system}.json.gz"):
        steps = steps_of(true := dialogues[predicted.id], predicted, booked[predicted.id])
        outcomes = judge(true.goal, steps, tables)
        verdicts[predicted.id] = [informed(outcomes), succeeded(outcomes)]
        constant += succeeded(judge(true.goal, gamed(steps), tables))
    assert verdicts == golden("per_dialogue")[system]
    assert constant / 10 == golden("scores")["constant_response"]["recomputed"][system]["success"]["total"]
